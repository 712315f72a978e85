#include "protocols/webview/merge_page.hpp"

namespace tapsight {
namespace {

constexpr double k_page_fit_tolerance = 3;

/// Whether the node is the empty group that stands for Chrome's page until Chrome has built its accessibility tree.
bool is_chrome_page_placeholder(const Tree& tree, int index) {
  const Node& node = tree.nodes[index];
  int ancestor = node.parent;
  while (ancestor >= 0 && tree.nodes[ancestor].id != "compositor_view_holder") {
    ancestor = tree.nodes[ancestor].parent;
  }
  return ancestor >= 0 && node.end == index + 1 && !node.label.empty() && node.frame == tree.nodes[ancestor].frame;
}

Rect clip_rect(const Tree& tree, int index) {
  Rect clip = tree.screen;
  for (int i = index; i >= 0; i = tree.nodes[i].parent) {
    clip = i == index || tree.nodes[i].scrollable ? clip.intersect(tree.nodes[i].frame) : clip;
  }
  return clip;
}

}  // namespace

std::vector<WebArea> web_areas(const Tree& tree) {
  std::vector<WebArea> areas;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    const bool placeholder = node.role == Role::group && !node.label.empty() && is_chrome_page_placeholder(tree, i);
    if ((node.role != Role::web_view && !placeholder) || clip_rect(tree, i).empty()) {
      continue;
    }
    std::vector<Rect> toolbars;
    for (const Node& other : tree.nodes) {
      if (placeholder && other.id == "toolbar" && !other.hidden) {
        toolbars.push_back(other.frame);
      }
    }
    areas.insert(areas.begin(), {i, largest_free_part(node.frame, toolbars)});
    i = node.end - 1;
  }
  return areas;
}

bool merge_page(Tree& tree, const WebArea& view, Tree page) {
  const double scale = page.pixels_per_unit / tree.pixels_per_unit;
  // The page must have the area's width. It may be shorter, since a keyboard takes space from its bottom.
  if (std::abs(page.screen.width * scale - view.area.width) > k_page_fit_tolerance ||
      page.screen.height * scale > view.area.height + k_page_fit_tolerance) {
    return false;
  }
  const Rect clip = clip_rect(tree, view.node).intersect(view.area);
  const int old_end = tree.nodes[view.node].end;
  // A page still reports a focused element while a native field has the keyboard's focus.
  bool focus_is_native = false;
  for (int i = 0; i < tree.size(); ++i) {
    focus_is_native = focus_is_native ||
                      (tree.nodes[i].focused && tree.nodes[i].role == Role::text_field && !tree.contains(view.node, i));
  }
  const auto to_screen = [&](const Rect& box) { return box.scaled(scale).moved(view.area.origin()); };
  for (Node& node : page.nodes) {
    node.parent += view.node + 1;
    node.frame = to_screen(node.frame);
    node.measured = node.measured.value_or(Measured{});
    node.measured->visible = to_screen(node.measured->visible).intersect(clip);
    if (node.drawn) {
      std::ranges::transform(node.drawn->lines, node.drawn->lines.begin(), to_screen);
      node.drawn->shown = to_screen(node.drawn->shown);
      if (node.drawn->cut) {
        node.drawn->cut = to_screen(*node.drawn->cut);
      }
    }
    if (node.position) {
      node.position = {node.position->offset * scale, node.position->limit * scale};
    }
    node.focused = node.focused && !focus_is_native;
  }
  const int added_count = page.size() - (old_end - view.node - 1);
  for (Node& node : tree.nodes) {
    node.parent += node.parent >= old_end ? added_count : 0;
  }
  Node& native = tree.nodes[view.node];
  native = {
      .parent = native.parent, .role = Role::web_view, .frame = native.frame, .id = native.id, .handle = native.handle};
  const auto first_child = tree.nodes.erase(tree.nodes.begin() + view.node + 1, tree.nodes.begin() + old_end);
  tree.nodes.insert(first_child, std::make_move_iterator(page.nodes.begin()),
                    std::make_move_iterator(page.nodes.end()));
  for (Node& node : tree.nodes) {
    node.end = 0;
  }
  tree.finish();
  return true;
}

}  // namespace tapsight
