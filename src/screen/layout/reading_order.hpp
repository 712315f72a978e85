#pragma once

#include <span>

#include "base/geometry.hpp"

namespace tapsight {

struct PlacedNode {
  int node = 0;
  Rect box;
};

/// Sorts boxes by a recursive XY cut: horizontal gaps divide them into strips, vertical gaps divide each strip into
/// columns, and so on. A line is thus read to its end, and a card is read before its neighbour.
void arrange_for_reading(std::span<PlacedNode> nodes, bool right_to_left, int depth = 0);

}  // namespace tapsight
