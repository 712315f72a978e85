#include "engine/recover/merge.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.hpp"

namespace tapsight {
namespace {

bool can_contain(const Node& node, const Rect& screen, const Rect& frame) {
  if (node.scrollable && node.frame.overlaps(frame)) {  // Its content may stick out at either end.
    const Rect part = node.frame.intersect(frame);
    return part.width >= frame.width - k_frame_slack || part.height >= frame.height - k_frame_slack;
  }
  const bool takes_children = node.touchable() || is_container_role(node.role);
  return takes_children && encloses(node.frame, frame.intersect(screen));
}

bool reads_before(const Rect& first, const Rect& second) {
  const bool one_line = first.centre().y < second.bottom() && second.centre().y < first.bottom() &&
                        first.centre().y > second.y && second.centre().y > first.y;
  return one_line ? first.x < second.x : first.y < second.y;
}

/// Inserts before the first sibling that is later in reading order, but never before a solid one that would hide it.
void insert_in_order(std::vector<int>& siblings, const std::vector<Node>& nodes, int element) {
  const Rect& frame = nodes[element].frame;
  const auto hides = [&](int other) { return nodes[other].occludes && nodes[other].frame.overlaps(frame); };
  const auto earliest = std::find_if(siblings.rbegin(), siblings.rend(), hides).base();
  const auto reads_later = [&](int other) { return reads_before(frame, nodes[other].frame); };
  siblings.insert(std::find_if(earliest, siblings.end(), reads_later), element);
}

}  // namespace

bool frames_agree(const Rect& a, const Rect& b) {
  return encloses(a, b) && encloses(b, a);
}

bool encloses(const Rect& outer, const Rect& inner) {
  return inner.x > outer.x - k_frame_slack && inner.y > outer.y - k_frame_slack &&
         inner.right() < outer.right() + k_frame_slack && inner.bottom() < outer.bottom() + k_frame_slack;
}

Node normalized_hit(Node hit) {
  Tree alone;
  hit.end = 0;
  hit.recovered = true;
  alone.add(std::move(hit), -1);
  alone.finish();
  return std::move(alone.nodes[0]);
}

bool is_same_element(const Node& known, const Node& hit) {
  const bool same_role = known.role == hit.role;
  const bool only_digits_differ =
      same_role && !hit.touchable() && without_digits(known.label) == without_digits(hit.label);
  const bool same_name = !hit.label.empty() && !known.label.empty() && (known.label == hit.label || only_digits_differ);
  if (frames_agree(known.frame, hit.frame)) {
    return same_role || (same_name && (known.touchable() || !hit.touchable()));
  }
  const double shared = known.frame.intersect(hit.frame).area();
  return same_name && (same_role || !hit.touchable()) && shared > std::min(known.frame.area(), hit.frame.area()) / 2;
}

int find_parent(const Tree& tree, const std::vector<Place>& places, const Rect& frame) {
  // An element that is hit inside a bar or a window belongs to it, whatever lies beneath.
  int overlay_root = -1;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    if ((node.occludes || node.role == Role::dialog) && places[i].is_visible() &&
        encloses(node.frame, frame.intersect(tree.screen))) {
      overlay_root = i;
    }
  }
  const auto rank = [&](int i) { return std::tuple(rounded(tree.nodes[i].frame.area()), !tree.nodes[i].scrollable); };
  int best_parent = -1;
  for (int i = std::max(overlay_root, 0); i < (overlay_root < 0 ? tree.size() : tree.nodes[overlay_root].end); ++i) {
    if (places[i].is_visible() && can_contain(tree.nodes[i], tree.screen, frame) &&
        (best_parent < 0 || rank(i) < rank(best_parent) ||
         (rank(i) == rank(best_parent) && tree.contains(best_parent, i)))) {
      best_parent = i;
    }
  }
  return best_parent;
}

void merge_into_tree(Tree& tree, const std::vector<Place>& places, std::vector<Node> elements) {
  if (elements.empty()) {
    return;
  }
  // The result must not depend on the order in which the elements were found.
  std::ranges::sort(elements, {}, [](const Node& one) {
    return std::tuple(-rounded(one.frame.area()), one.frame.y, one.frame.x, one.role);
  });
  for (Node& element : elements) {
    element.parent = find_parent(tree, places, element.frame);
  }
  const int first_new = tree.size();
  std::vector<Node> nodes = std::exchange(tree.nodes, {});
  std::ranges::move(elements, std::back_inserter(nodes));
  std::vector<std::vector<int>> children(nodes.size() + 1);  // The roots first.
  for (int i = 0; i < first_new; ++i) {
    children[nodes[i].parent + 1].push_back(i);
  }
  for (int i = first_new; i < std::ssize(nodes); ++i) {
    int& best_parent = nodes[i].parent;
    for (int outer = first_new; outer < i; ++outer) {
      if (nodes[outer].parent == best_parent && can_contain(nodes[outer], tree.screen, nodes[i].frame)) {
        best_parent = outer;
      }
    }
    insert_in_order(children[best_parent + 1], nodes, i);
  }
  std::vector<std::pair<int, int>> pending;  // A node, and the new index of its parent.
  const auto push_children = [&](int old, int parent) {
    std::for_each(children[old + 1].rbegin(), children[old + 1].rend(),
                  [&](int child) { pending.emplace_back(child, parent); });
  };
  push_children(-1, -1);
  while (!pending.empty()) {
    const auto [old, parent] = pending.back();
    pending.pop_back();
    nodes[old].end = 0;
    push_children(old, tree.add(std::move(nodes[old]), parent));
  }
  tree.finish();
}

}  // namespace tapsight
