#include "dumps/android.hpp"

#include <algorithm>
#include <array>

namespace tapsight {
namespace {

using Children = std::vector<std::vector<int>>;

/// Compose and Flutter draw their own elements, and give each this class unless it has a role.
bool is_toolkit_view(const Node& node) {
  return node.origin.type == "android.view.View";
}

/// If a Compose control has children, Compose reports the control's role on an extra, empty last child.
void take_role_from_child(Tree& tree, int index, const Children& children) {
  Node& node = tree.nodes[index];
  Node& last = tree.nodes[children[index].back()];
  if (!children[children[index].back()].empty() || !is_control(last.role) || last.clickable ||
      last.checked != Tristate::none || !last.label.empty() || !last.text.empty() || !last.id.empty()) {
    return;
  }
  if (is_toolkit_view(node) && (node.clickable || node.checked != Tristate::none) && last.role != Role::slider) {
    node.role = last.role;
    last.role = Role::group;
  } else if (node.role == Role::text_field && last.role == Role::select) {
    node.role = node.readonly ? Role::select : node.role;
    node.readonly = false;
    last.role = Role::group;
  }
}

/// In a preference's row, the checkbox or switch takes no touches and only shows the row's state.
void take_state_from_widget(Tree& tree, int index) {
  const Node& widget = tree.nodes[index];
  if (widget.checked == Tristate::none || widget.clickable || !widget.label.empty() || !widget.text.empty() ||
      widget.parent < 0 || !tree.nodes[widget.parent].origin.id.ends_with("id/widget_frame")) {
    return;
  }
  const int row = tree.closest(index, [&](int outer) { return tree.nodes[outer].clickable; });
  if (row >= 0 && tree.nodes[row].role == Role::group && !tree.nodes[row].scrollable) {
    tree.nodes[row].checked = widget.checked;
  }
}

/// A Compose lazy list has no node for an item that is not clickable. Its children are then parts of rows, so it is
/// treated as a plain scroller.
void demote_list_of_parts(Tree& tree, int index, const std::vector<int>& children) {
  Node& node = tree.nodes[index];
  const auto texts = std::ranges::count(children, Role::text, [&](int child) { return tree.nodes[child].role; });
  if (node.role == Role::list && is_toolkit_view(node) && texts < std::ssize(children) &&
      texts * 4 >= std::ssize(children)) {
    node.role = Role::scroll;
  }
}

/// ViewPager2 contains a RecyclerView, and both claim to scroll. Only the pager is kept as a scroller.
void unmark_inner_pager(Tree& tree, int index, const std::vector<int>& children) {
  Node& inner = tree.nodes[children[0]];
  if (const Node& node = tree.nodes[index]; node.scrollable && node.origin.type.ends_with("ViewPager") &&
                                            inner.origin.type.ends_with("RecyclerView") && inner.frame == node.frame) {
    inner.scrollable = false;
    inner.role = Role::group;
  }
}

Rect extent_of_content(const Tree& tree, int index, const Rect& full_frame, const Children& children) {
  if (tree.nodes[index].frame != full_frame) {
    return tree.nodes[index].frame;
  }
  Rect extent;
  for (const int child : children[index]) {
    extent = extent.unite(extent_of_content(tree, child, full_frame, children));
  }
  return extent;
}

/// Flutter lists a modal barrier after its dialog, as if it lay on top. This shrinks the barrier to the part beside the
/// dialog, which is where a touch reaches it.
void clip_barrier(Tree& tree, int index, const Children& children) {
  const std::vector<int>& siblings = children[index];
  Node& barrier = tree.nodes[siblings.back()];
  if (siblings.size() < 2 || !is_toolkit_view(barrier) || !barrier.clickable || barrier.label.empty() ||
      !children[siblings.back()].empty() || barrier.frame.area() < tree.screen.area() * 0.8) {
    return;
  }
  if (const int dialog_root = siblings[siblings.size() - 2];
      is_toolkit_view(tree.nodes[dialog_root]) && tree.nodes[dialog_root].frame == barrier.frame) {
    const double margin = tree.screen.short_side() / 16;
    const std::array dialog{extent_of_content(tree, dialog_root, barrier.frame, children).inset(-margin)};
    const Rect free_part = largest_free_part(barrier.frame, dialog);
    barrier.frame = free_part.short_side() > 2 * margin ? free_part : barrier.frame;
  }
}

/// Flutter reports a modal barrier as a labelled, full-screen button after its dialog. This makes it a backdrop.
void mark_barrier(Tree& tree, int index, const Children& children) {
  const std::vector<int>& siblings = children[index];
  int last = siblings.back();
  while (children[last].size() == 1 && !tree.nodes[last].touchable()) {
    last = children[last][0];
  }
  Node& barrier = tree.nodes[last];
  if (siblings.size() >= 2 && is_toolkit_view(barrier) && barrier.clickable && !barrier.label.empty() &&
      children[last].empty() && barrier.frame.origin() == tree.screen.origin() &&
      barrier.frame.width >= tree.screen.width &&
      tree.nodes[siblings.back()].frame.area() >= tree.screen.area() * 0.8) {
    barrier.role = Role::backdrop;
  }
}

}  // namespace

void correct_toolkits(Tree& tree) {
  Children children(tree.nodes.size());
  for (int i = 0; i < tree.size(); ++i) {
    if (const Node& node = tree.nodes[i]; node.parent >= 0) {
      children[node.parent].push_back(i);
      tree.conventions.has_flat_rows = tree.conventions.has_flat_rows || node.origin.type.ends_with("ComposeView");
    }
  }
  for (int i = 0; i < tree.size(); ++i) {
    take_state_from_widget(tree, i);
    if (!children[i].empty()) {
      take_role_from_child(tree, i, children);
      demote_list_of_parts(tree, i, children[i]);
      unmark_inner_pager(tree, i, children[i]);
      mark_barrier(tree, i, children);
      clip_barrier(tree, i, children);
    }
  }
}

}  // namespace tapsight
