#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "screen/model/tree.hpp"

namespace tapsight {

/// The baseline: sim-use's quadtree search, written anew with its default constants. Gives the elements that it finds.
/// `is_group` says which nodes the accessibility API would call an AXGroup.
std::vector<Node> quadtree_search(const Tree& tree, const std::function<bool(const Node&)>& is_group,
                                  const std::function<std::optional<Node>(Point)>& hit_test);

}  // namespace tapsight
