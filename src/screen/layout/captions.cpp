#include "screen/layout/captions.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_caption_length = 60;
constexpr size_t k_max_caption_subtree_size = 12;

/// The maximum distance, in outline lines, between a caption and its control.
constexpr ptrdiff_t k_max_caption_distance = 3;

bool is_checkable_role(Role role) {
  return role == Role::switch_ || role == Role::checkbox || role == Role::radio || role == Role::toggle;
}

bool is_input_role(Role role) {
  return is_checkable_role(role) || role == Role::text_field || role == Role::slider || role == Role::select;
}

/// A slider's node may be only its knob, so the whole track is used.
Rect control_bounds(const Screen& screen, const Entry& control) {
  return control.role == Role::slider ? slider_track(screen.tree, control.node) : screen.node(control).frame;
}

/// Whether the tree's structure allows a text to be a control's caption. The text must be the first of at most two
/// labels in a small subtree, and the control must not have a sibling text in its own small subtree.
bool is_grouped_with(const Tree& tree, int text, int control) {
  const auto largest_subtree_without = [&](int node, int excluded) {
    const int root = tree.closest(
        node, [&](int i) { return tree.nodes[i].parent < 0 || tree.contains(tree.nodes[i].parent, excluded); });
    return std::span(tree.nodes).subspan(root, tree.nodes[root].end - root);
  };
  const auto is_sibling_text = [&](const Node& node) {
    return node.role == Role::text && node.parent == tree.nodes[control].parent && !without_digits(node.label).empty();
  };
  const auto has_label = [](const Node& node) { return !node.label.empty(); };
  const std::span<const Node> text_subtree = largest_subtree_without(text, control);
  const std::span<const Node> control_subtree = largest_subtree_without(control, text);
  return text_subtree.size() <= k_max_caption_subtree_size &&
         std::none_of(text_subtree.data(), &tree.nodes[text], has_label) &&
         std::ranges::count_if(text_subtree, has_label) <= 2 &&
         (control_subtree.size() > k_max_caption_subtree_size ||
          std::ranges::none_of(control_subtree, is_sibling_text));
}

/// The distance from a text to a control, if the text could be its caption. A text beside the control always
/// counts as nearer than a text above it.
std::optional<double> caption_distance(const Screen& screen, const Entry& control, const Entry& text) {
  // The control would take only the label, so the entry's other texts would be lost.
  if (!text.texts.empty()) {
    return std::nullopt;
  }
  if (text.role != Role::text || text.ticking || screen.node(text).keeps_moving || text.parent != control.parent ||
      (text.node < control.node && screen.node(control).after_divider) ||
      screen.place(text).visibility != screen.place(control).visibility ||
      count_characters(text.label) > k_max_caption_length || alphanumerics(without_digits(text.label)).size() < 2 ||
      !is_grouped_with(screen.tree, text.node, control.node) ||
      (without_digits(text.label) != text.label && is_date_or_time(text.label))) {
    return std::nullopt;
  }
  const int bar = screen.tree.closest(text.node, [&](int i) { return screen.tree.nodes[i].role == Role::bar; });
  if (bar >= 0 && !screen.tree.contains(bar, control.node)) {  // It is the screen's title.
    return std::nullopt;
  }
  const Rect bounds = control_bounds(screen, control);
  const Node& node = screen.node(text);
  const Rect text_box = node.measured && screen.visible(text) ? screen.place(text).visible : node.frame;
  const bool overlaps_vertically = overlap_vertically(text_box, bounds);
  const bool overlaps_horizontally = text_box.x < bounds.right() && text_box.right() > bounds.x;
  double gap_before = bounds.x - text_box.right();
  double gap_after = text_box.x - bounds.right();
  if (screen.right_to_left) {
    std::swap(gap_before, gap_after);
  }
  // A text's view may be far taller than its lines, so its height alone does not say what is near.
  const double reach = std::min(text_box.height, screen.tree.screen.short_side() / 6);
  if (!is_input_role(control.role)) {
    const double below = text_box.y - bounds.bottom();
    const bool centred = std::abs(text_box.centre().x - bounds.centre().x) < bounds.width / 4;
    const bool is_just_below = overlaps_horizontally && centred && below > -2 && below < reach;
    const bool is_small = text_box.width < bounds.width * 3 && text_box.height < bounds.height * 2 + reach;
    return is_just_below && is_small ? std::optional(below) : std::nullopt;
  }
  if (overlaps_vertically && overlaps_horizontally && control.role == Role::text_field) {
    return 0;  // A label that floats in its field.
  }
  if (overlaps_vertically && !overlaps_horizontally &&
      (gap_before > -2 || (is_checkable_role(control.role) && gap_after < text_box.height * 3))) {
    return std::max(gap_before, gap_after);
  }
  const double above = bounds.y - text_box.bottom();
  const double indent = screen.right_to_left ? bounds.right() - text_box.right() : text_box.x - bounds.x;
  const bool lines_up = indent < text_box.height * 2 || std::abs(text_box.centre().x - bounds.centre().x) < 4;
  const bool is_just_above = ((overlaps_horizontally && lines_up) || control.role == Role::slider) && above > -2 &&
                             above < reach * 1.5 && count_characters(text.label) <= k_max_caption_length / 2 &&
                             !text.label.ends_with('.');
  const bool is_only_sibling_below = overlaps_horizontally && text_box.y > bounds.y && node.parent >= 0 &&
                                     node.parent == screen.node(control).parent &&
                                     screen.tree.nodes[node.parent].end - node.parent == 3;
  return is_just_above || is_only_sibling_below ? std::optional(screen.tree.screen.width + std::abs(above))
                                                : std::nullopt;
}

}  // namespace

bool may_caption_previous(const Screen& screen, ptrdiff_t text) {
  const Entry* control = text > 0 ? &screen.entries[text - 1] : nullptr;
  if (control == nullptr || !is_input_role(control->role) || !screen.label_or_hint(*control).empty()) {
    return false;
  }
  const Rect& text_box = screen.node(screen.entries[text]).frame;
  const Rect previous = control_bounds(screen, *control);
  if (text + 1 < std::ssize(screen.entries) && is_control(screen.entries[text + 1].role)) {
    constexpr double k_min_margin = 8;
    const double gap_below = control_bounds(screen, screen.entries[text + 1]).y - text_box.bottom();
    if (gap_below > -2 && text_box.y - previous.bottom() > gap_below * 2 + k_min_margin) {
      return false;
    }
  }
  return previous.overlaps(text_box.inset(-text_box.height));
}

void adopt_captions(Screen& screen) {
  std::vector<Entry>& entries = screen.entries;
  const auto index_of_nearest = [&](ptrdiff_t index, const auto& distance_to) {
    ptrdiff_t best = -1;
    double min_distance = 1e9;
    for (ptrdiff_t i = std::max<ptrdiff_t>(0, index - k_max_caption_distance);
         i <= std::min(std::ssize(entries) - 1, index + k_max_caption_distance); ++i) {
      if (const double distance = distance_to(entries[i]).value_or(min_distance); distance < min_distance) {
        min_distance = distance;
        best = i;
      }
    }
    return best;
  };
  std::vector<bool> adopted(entries.size());
  for (ptrdiff_t index = 0; index < std::ssize(entries); ++index) {
    Entry& control = entries[index];
    const Node& node = screen.node(control);
    if (!is_control(control.role) || control.role == Role::backdrop ||
        (!is_input_role(control.role) && !(control.label.empty() && control.icon.empty()))) {
      continue;
    }
    // A field with a placeholder takes a caption only from beside it, since a text above may be about something else.
    const bool has_hint = control.label.empty() && !node.hint.empty() && !node.is_date_field;
    const ptrdiff_t text = index_of_nearest(index, [&](const Entry& other) {
      const bool is_candidate = (control.label.empty() || control.label == other.label) &&
                                (!has_hint || side_by_side(node.frame, screen.node(other).frame));
      return is_candidate ? caption_distance(screen, control, other) : std::nullopt;
    });
    if (text < 0 || adopted[text] || (text < index && may_caption_previous(screen, text))) {
      continue;
    }
    // If the text is nearer to another control, it is that control's caption.
    const ptrdiff_t nearest_control = index_of_nearest(text, [&](const Entry& other) {
      return is_input_role(other.role) || &other == &control ? caption_distance(screen, other, entries[text])
                                                             : std::nullopt;
    });
    if (nearest_control == index) {
      control.label = entries[text].label;
      control.text_nodes.resize(1 + control.texts.size());
      control.text_nodes[0] = entries[text].node;
      adopted[text] = true;
    }
  }
  size_t index = 0;
  std::erase_if(entries, [&](const Entry&) { return adopted[index++]; });
}

}  // namespace tapsight
