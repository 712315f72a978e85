#pragma once

#include <string>
#include <vector>

#include "picture/image.hpp"

namespace tapsight {

/// WCAG's ratio, from 1 to 21.
double contrast(const Colour& a, const Colour& b);

Colour blend(const Colour& colour, double opacity, const Colour& behind);
std::string hex(const Colour& colour);

/// The pixels of a part of the screen.
struct Patch {
  const Image& image;
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  std::vector<std::pair<int, Colour>> colours;  ///< With their counts, the commonest first.

  Patch(const Image& picture, const Rect& screen, const Rect& part);

  int area() const { return (right - left) * (bottom - top); }
  const Colour& background() const { return colours[0].second; }

  /// The text's colour. Anti-aliasing blends the edges, so this is the colour with the most contrast to the
  /// background, ignoring the top 2% of pixels as specks.
  Colour ink() const;
};

}  // namespace tapsight
