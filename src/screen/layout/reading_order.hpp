#pragma once

#include <span>

#include "base/geometry.hpp"

namespace tapsight {

struct PlacedNode {
  int node = 0;
  Rect box;
};

/// Cuts the boxes into strips at each gap across them, each strip into columns at each gap down it, and so on. So a
/// line is read to its end, and a card before its neighbour. Boxes that no gap divides keep their order.
void arrange_for_reading(std::span<PlacedNode> nodes, bool right_to_left);

}  // namespace tapsight
