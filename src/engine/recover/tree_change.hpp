#pragma once

#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// The parts of a visible node that are needed to tell whether it has changed or moved.
struct Landmark {
  uint64_t hash = 0;  ///< Of the label, value, role and states.
  Rect frame;
  Rect scroller;  ///< The frame of the enclosing scroller; empty if none.
  bool named = false;
};

std::vector<Landmark> landmarks_of(const Tree& tree, const std::vector<Place>& places);

/// How a tree differs from the one before it.
struct TreeChange {
  bool other_screen = false;
  Rect scroller;  ///< The frame of the scroller whose content has moved by `shift`; empty if none.
  Point shift;
  std::vector<Rect> changed;  ///< The frames of all other nodes that were added, removed, moved or changed.

  bool none() const { return !other_screen && scroller.empty() && changed.empty(); }
};

TreeChange tree_change_between(std::vector<Landmark> before, std::vector<Landmark> now);

}  // namespace tapsight
