#pragma once

#include <vector>

#include "screen/screen.hpp"

namespace tapsight {

/// A visible node, as much of it as is needed to tell whether it has changed or moved.
struct Landmark {
  uint64_t looks = 0;
  Rect frame;
  Rect scroller;  ///< The frame of the one around it; empty if none.
  bool named = false;
};

std::vector<Landmark> landmarks_of(const Tree& tree, const std::vector<Place>& places);

/// How a tree differs from the one before it.
struct Drift {
  bool other_screen = false;
  Rect scroller;  ///< The one whose content has moved by `shift`; empty if none.
  Point shift;
  std::vector<Rect> changed;  ///< The frames of all else that came, went, moved or changed.

  bool none() const { return !other_screen && scroller.empty() && changed.empty(); }
};

Drift drift_between(std::vector<Landmark> before, std::vector<Landmark> now);

}  // namespace tapsight
