#pragma once

#include <unordered_set>

#include "device/abilities.hpp"

namespace tapsight {

/// What one look knew of a screen, so that the next can tell what is new.
struct SeenTree {
  uint64_t idle_layout = 0;               ///< 0 if the screen was not idle, or if input has been sent since.
  std::unordered_set<uint64_t> elements;  ///< Each element's name and position.
};

std::unordered_set<uint64_t> elements_of(const Tree& tree);

/// Whether a hit test at the point finds this element in the same place, with the same name and states.
Result<bool> is_still_there(HitTester& tester, const Node& node, Point point, const Cancel& cancel);

/// Whether what is new in the tree has stayed in place since the read. One hit test stands for another read.
Result<bool> has_come_to_rest(HitTester& tester, const Tree& tree, const SeenTree& before, const Cancel& cancel);

}  // namespace tapsight
