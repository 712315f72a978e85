#include "screen/layout/reading_order.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tapsight {
namespace {

/// Bounds the time for boxes that overlap in a chain.
constexpr int k_max_depth = 24;

/// Each box's piece, counted along the axis. Frames often include padding, so lines may overlap a little.
std::vector<int> pieces_along(std::span<const PlacedNode> nodes, Axis axis) {
  const auto margin = [&](const Rect& box) { return std::min(box.extent(axis), box.short_side()) * 0.15; };
  const auto start = [&](size_t at) { return nodes[at].box.start(axis) + margin(nodes[at].box); };
  std::vector<size_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, start);
  std::vector<int> pieces(nodes.size());
  int piece = 0;
  double end = start(order[0]) + 1e-6;
  for (const size_t at : order) {
    piece += start(at) >= end ? 1 : 0;
    pieces[at] = piece;
    end = std::max(end, nodes[at].box.end(axis) - margin(nodes[at].box));
  }
  return pieces;
}

using Pieces = std::vector<std::vector<PlacedNode>>;

Pieces cut_along(std::span<const PlacedNode> nodes, Axis axis, bool reversed) {
  const std::vector<int> numbers = pieces_along(nodes, axis);
  Pieces pieces(std::ranges::max(numbers) + 1);
  for (size_t i = 0; i < nodes.size(); ++i) {
    pieces[numbers[i]].push_back(nodes[i]);
  }
  if (reversed) {
    std::ranges::reverse(pieces);
  }
  return pieces;
}

/// Columns of several lines are cards only if the tree lists each in one piece. A keyboard's are not.
bool are_cards(const Pieces& columns, std::span<const PlacedNode> nodes) {
  return std::ranges::all_of(columns, [&](const std::vector<PlacedNode>& column) {
    const auto [first, last] = std::ranges::minmax(column, {}, &PlacedNode::node);
    const auto is_between = [&, low = first.node, high = last.node](const PlacedNode& one) {
      return one.node >= low && one.node <= high;
    };
    return column.size() == 1 || std::ranges::count_if(nodes, is_between) == std::ssize(column);
  });
}

void arrange(std::span<PlacedNode> nodes, bool right_to_left, int depth) {
  if (nodes.size() < 2 || depth > k_max_depth) {
    return;
  }
  Pieces pieces = cut_along(nodes, Axis::y, false);
  if (pieces.size() == 1) {
    pieces = cut_along(nodes, Axis::x, right_to_left);
    pieces.resize(are_cards(pieces, nodes) ? pieces.size() : 1);
  }
  if (pieces.size() > 1) {
    auto next = nodes.begin();
    for (std::vector<PlacedNode>& piece : pieces) {
      arrange(piece, right_to_left, depth + 1);
      next = std::ranges::copy(piece, next).out;
    }
    return;
  }
  // The tallest box, such as a background, spans the others. It goes before the first that begins no higher.
  const auto tallest = std::ranges::max_element(nodes, {}, [](const PlacedNode& one) { return one.box.height; });
  const Rect box = tallest->box;
  std::rotate(nodes.begin(), tallest, tallest + 1);
  arrange(nodes.subspan(1), right_to_left, depth + 1);
  const auto place = std::find_if(nodes.begin() + 1, nodes.end(), [&](const PlacedNode& one) {
    const bool comes_before = right_to_left ? one.box.x >= box.right() - 1 : one.box.right() <= box.x + 1;
    return one.box.y >= box.y - 1 && !(comes_before && one.box.y < box.y + one.box.height / 2);
  });
  std::rotate(nodes.begin(), nodes.begin() + 1, place);
}

}  // namespace

void arrange_for_reading(std::span<PlacedNode> nodes, bool right_to_left) {
  arrange(nodes, right_to_left, 0);
}

}  // namespace tapsight
