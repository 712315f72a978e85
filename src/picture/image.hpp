#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/geometry.hpp"

namespace tapsight {

using Colour = std::array<uint8_t, 3>;

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

/// Rows of RGB pixels, with no padding.
struct Image {
  Size size;
  std::vector<Colour> pixels;

  explicit Image(Size dimensions) : size(dimensions), pixels(static_cast<size_t>(size.width) * size.height) {}

  Colour& at(int x, int y) { return pixels[static_cast<size_t>(y) * size.width + x]; }
  const Colour& at(int x, int y) const { return pixels[static_cast<size_t>(y) * size.width + x]; }
  Rect bounds() const { return {0, 0, static_cast<double>(size.width), static_cast<double>(size.height)}; }
};

/// Part of an image at another size. Each new pixel is the mean of the area that it covers.
Image resample(const Image& image, const Rect& part, Size size);

/// Rotates anticlockwise by 0 to 3 quarter turns.
Image rotated(const Image& image, int quarters);

/// The area is clipped to the image.
void fill(Image& image, const Rect& area, Colour colour);
void draw_box(Image& image, const Rect& box, int thickness, Colour colour);

}  // namespace tapsight
