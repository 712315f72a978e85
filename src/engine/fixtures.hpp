#pragma once

#include <vector>

#include "screen/screen.hpp"

namespace tapsight {

/// The parts of a screen that stay put over its content.
struct Fixtures {
  Fixtures(const Tree& tree, const std::vector<Place>& places);

  Rect screen;
  std::vector<Rect> bars;
  std::vector<Rect> keyboards;

  bool in_bar(Point point) const;
  bool in_keyboard(Point point) const;

  /// The part of a frame that is on screen and under no fixture. What stands on a bar is not under it.
  Rect clear_part(const Rect& frame) const;
};

}  // namespace tapsight
