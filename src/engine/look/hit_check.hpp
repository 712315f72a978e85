#pragma once

#include <unordered_set>

#include "device/abilities.hpp"

namespace tapsight {

/// A summary of the previous look, from which the next look can tell which elements are new.
struct SeenTree {
  uint64_t idle_layout = 0;               ///< Its `layout_hash`; 0 if it was not idle, or input has been sent since.
  std::unordered_set<uint64_t> elements;  ///< A hash of each element's name and position.
};

std::unordered_set<uint64_t> element_hashes(const Tree& tree);

/// Whether a hit test at the point finds this element in the same place, with the same name and states.
Result<bool> is_still_there(HitTester& tester, const Node& node, Point point, const Cancel& cancel);

/// Whether the tree's new elements have stayed in place since the read. One hit test is cheaper than another read.
Result<bool> has_stopped_moving(HitTester& tester, const Tree& tree, const SeenTree& before, const Cancel& cancel);

}  // namespace tapsight
