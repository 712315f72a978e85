#include "screen/layout/reading_order.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tapsight {
namespace {

/// Limits the recursion, which would be deep for a chain of boxes that each overlap the next.
constexpr int k_max_depth = 24;

using BoxGroups = std::vector<std::vector<PlacedNode>>;

/// Splits the boxes at each gap along the axis. Frames often include padding, so a small overlap counts as a gap.
BoxGroups split_at_gaps(std::span<const PlacedNode> nodes, Axis axis, bool reversed) {
  const auto margin = [&](const Rect& box) { return std::min(box.extent(axis), box.short_side()) * 0.15; };
  const auto start = [&](size_t index) { return nodes[index].box.start(axis) + margin(nodes[index].box); };
  std::vector<size_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, start);
  std::vector<int> group_of(nodes.size());
  int group = 0;
  double end = start(order[0]) + 1e-6;
  for (const size_t index : order) {
    group += start(index) >= end ? 1 : 0;
    group_of[index] = group;
    end = std::max(end, nodes[index].box.end(axis) - margin(nodes[index].box));
  }
  BoxGroups groups(group + 1);
  for (size_t i = 0; i < nodes.size(); ++i) {
    groups[reversed ? group - group_of[i] : group_of[i]].push_back(nodes[i]);
  }
  return groups;
}

/// Columns of several lines are cards only if each is contiguous in the tree. A keyboard's columns are not.
bool are_cards(const BoxGroups& columns, std::span<const PlacedNode> nodes) {
  return std::ranges::all_of(columns, [&](const std::vector<PlacedNode>& column) {
    const auto [first, last] = std::ranges::minmax(column, {}, &PlacedNode::node);
    const auto is_between = [&, low = first.node, high = last.node](const PlacedNode& item) {
      return item.node >= low && item.node <= high;
    };
    return column.size() == 1 || std::ranges::count_if(nodes, is_between) == std::ssize(column);
  });
}

}  // namespace

void arrange_for_reading(std::span<PlacedNode> nodes, bool right_to_left, int depth) {
  if (nodes.size() < 2 || depth > k_max_depth) {
    return;
  }
  BoxGroups groups = split_at_gaps(nodes, Axis::y, false);
  if (groups.size() == 1) {
    groups = split_at_gaps(nodes, Axis::x, right_to_left);
    if (!are_cards(groups, nodes)) {
      groups.clear();
    }
  }
  if (groups.size() > 1) {
    auto next = nodes.begin();
    for (std::vector<PlacedNode>& group : groups) {
      arrange_for_reading(group, right_to_left, depth + 1);
      next = std::ranges::copy(group, next).out;
    }
    return;
  }
  // No gap divides the boxes, so the tallest, such as a background, is taken out and the rest are sorted. The tallest
  // then goes before the first box that does not start above it.
  const auto tallest = std::ranges::max_element(nodes, {}, [](const PlacedNode& item) { return item.box.height; });
  const Rect box = tallest->box;
  std::rotate(nodes.begin(), tallest, tallest + 1);
  arrange_for_reading(nodes.subspan(1), right_to_left, depth + 1);
  const auto position = std::find_if(nodes.begin() + 1, nodes.end(), [&](const PlacedNode& item) {
    const bool comes_before = right_to_left ? item.box.x >= box.right() - 1 : item.box.right() <= box.x + 1;
    return item.box.y >= box.y - 1 && !(comes_before && item.box.y < box.y + item.box.height / 2);
  });
  std::rotate(nodes.begin(), nodes.begin() + 1, position);
}

}  // namespace tapsight
