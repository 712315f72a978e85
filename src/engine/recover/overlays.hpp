#pragma once

#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// The parts of a screen that are fixed above its content: bars and keyboards.
struct Overlays {
  Overlays(const Tree& tree, const std::vector<Place>& places);

  Rect screen;
  std::vector<Rect> bars;
  std::vector<Rect> keyboards;

  bool in_bar(Point point) const;
  bool in_keyboard(Point point) const;

  /// The part of a frame that is on screen and not under a bar or a keyboard. A bar's own items are not under it.
  Rect uncovered_part(const Rect& frame) const;
};

}  // namespace tapsight
