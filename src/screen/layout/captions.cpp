#include "screen/layout/captions.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {
namespace {

constexpr size_t k_longest_caption = 60;

constexpr int k_largest_caption_block = 12;

/// The maximum distance, in outline lines, between a caption and its control.
constexpr ptrdiff_t k_caption_reach = 3;

bool is_checkable_role(Role role) {
  return role == Role::switch_ || role == Role::checkbox || role == Role::radio || role == Role::toggle;
}

bool holds_value(Role role) {
  return is_checkable_role(role) || role == Role::text_field || role == Role::slider || role == Role::select;
}

/// A slider's knob stands for its whole track.
Rect extent_of(const Screen& screen, const Entry& control) {
  const Node& node = screen.node(control);
  return control.role == Role::slider ? track_of(screen.tree, control.node) : node.frame;
}

/// Whether a text is the first label in the largest subtree that excludes the control, and that subtree has little
/// else. A control that already has a sibling text takes no caption from further away.
bool is_grouped_with(const Tree& tree, int text, int control) {
  int branch = text;
  while (tree.nodes[branch].parent >= 0 && !tree.holds(tree.nodes[branch].parent, control)) {
    branch = tree.nodes[branch].parent;
  }
  const auto labels_in = [&](int from, int to) {
    return std::count_if(tree.nodes.begin() + from, tree.nodes.begin() + to,
                         [](const Node& node) { return !node.label.empty(); });
  };
  int own = control;
  while (tree.nodes[own].parent >= 0 && !tree.holds(tree.nodes[own].parent, text)) {
    own = tree.nodes[own].parent;
  }
  const bool has_nearer =
      tree.nodes[own].end - own <= k_largest_caption_block &&
      std::any_of(tree.nodes.begin() + own, tree.nodes.begin() + tree.nodes[own].end, [&](const Node& node) {
        return node.role == Role::text && node.parent == tree.nodes[control].parent &&
               !without_digits(node.label).empty();
      });
  return !has_nearer && tree.nodes[branch].end - branch <= k_largest_caption_block && labels_in(branch, text) == 0 &&
         labels_in(text, tree.nodes[branch].end) <= 2;
}

/// The distance from a text to a control, if the text could be its caption. Beside ranks nearer than above.
std::optional<double> caption_distance(const Screen& screen, const Entry& control, const Entry& text) {
  if (text.role != Role::text || text.ticking || screen.node(text).drifting || text.parent != control.parent ||
      (text.node < control.node && screen.node(control).after_divider) ||
      screen.place(text).sight != screen.place(control).sight || count_characters(text.label) > k_longest_caption ||
      alphanumerics(without_digits(text.label)).size() < 2 || !is_grouped_with(screen.tree, text.node, control.node) ||
      (without_digits(text.label) != text.label && is_date_or_time(text.label))) {
    return std::nullopt;
  }
  const Rect own = extent_of(screen, control);
  const Node& node = screen.node(text);
  const Rect words = node.measured && screen.visible(text) ? screen.place(text).visible : node.frame;
  const bool level = words.y < own.bottom() && words.bottom() > own.y;
  const bool stacked = words.x < own.right() && words.right() > own.x;
  double before = own.x - words.right();
  double after = words.x - own.right();
  if (screen.right_to_left) {
    std::swap(before, after);
  }
  if (!holds_value(control.role)) {
    const double below = words.y - own.bottom();
    const bool centred = std::abs(words.centre().x - own.centre().x) < own.width / 4;
    return stacked && centred && below > -2 && below < words.height && words.width < own.width * 3
               ? std::optional(below)
               : std::nullopt;
  }
  if (level && stacked && control.role == Role::text_field) {
    return 0;  // A label that floats in its field.
  }
  if (level && !stacked && (before > -2 || (is_checkable_role(control.role) && after < words.height * 3))) {
    return std::max(before, after);
  }
  const double above = own.y - words.bottom();
  const double indent = screen.right_to_left ? own.right() - words.right() : words.x - own.x;
  const bool lines_up = indent < words.height * 2 || std::abs(words.centre().x - own.centre().x) < 4;
  const bool heads = ((stacked && lines_up) || control.role == Role::slider) && above > -2 &&
                     above < words.height * 1.5 && count_characters(text.label) <= k_longest_caption / 2 &&
                     !text.label.ends_with('.');
  const bool trails = stacked && words.y > own.y && node.parent >= 0 && node.parent == screen.node(control).parent &&
                      screen.tree.nodes[node.parent].end - node.parent == 3;
  return heads || trails ? std::optional(screen.tree.screen.width + std::abs(above)) : std::nullopt;
}

}  // namespace

bool may_caption_previous(const Screen& screen, ptrdiff_t text) {
  const Entry* control = text > 0 ? &screen.entries[text - 1] : nullptr;
  if (control == nullptr || !holds_value(control->role) || !control->label.empty() ||
      !screen.node(*control).hint.empty()) {
    return false;
  }
  const Rect& words = screen.node(screen.entries[text]).frame;
  const Rect previous = extent_of(screen, *control);
  if (text + 1 < std::ssize(screen.entries) && is_control(screen.entries[text + 1].role)) {
    constexpr double k_min_margin = 8;
    const double gap_below = extent_of(screen, screen.entries[text + 1]).y - words.bottom();
    if (gap_below > -2 && words.y - previous.bottom() > gap_below * 2 + k_min_margin) {
      return false;
    }
  }
  return previous.overlaps(words.inset(-words.height));
}

void adopt_captions(Screen& screen) {
  std::vector<Entry>& entries = screen.entries;
  const auto nearest = [&](ptrdiff_t at, const auto& distance_to) {
    ptrdiff_t best = -1;
    double least = 1e9;
    for (ptrdiff_t i = std::max<ptrdiff_t>(0, at - k_caption_reach);
         i <= std::min(std::ssize(entries) - 1, at + k_caption_reach); ++i) {
      if (const double distance = distance_to(entries[i]).value_or(least); distance < least) {
        least = distance;
        best = i;
      }
    }
    return best;
  };
  std::vector<bool> adopted(entries.size());
  for (ptrdiff_t at = 0; at < std::ssize(entries); ++at) {
    Entry& control = entries[at];
    const Node& node = screen.node(control);
    if (!is_control(control.role) || control.role == Role::backdrop ||
        (!holds_value(control.role) && !(control.label.empty() && control.icon.empty()))) {
      continue;
    }
    // A text above a field that has a hint may be about something else.
    const bool has_hint = control.label.empty() && !node.hint.empty() && !node.dated;
    const ptrdiff_t text = nearest(at, [&](const Entry& other) {
      const bool may_name = (control.label.empty() || control.label == other.label) &&
                            (!has_hint || side_by_side(node.frame, screen.node(other).frame));
      return may_name ? caption_distance(screen, control, other) : std::nullopt;
    });
    if (text < 0 || adopted[text] || (text < at && may_caption_previous(screen, text))) {
      continue;
    }
    const ptrdiff_t claimant = nearest(text, [&](const Entry& other) {
      return holds_value(other.role) || &other == &control ? caption_distance(screen, other, entries[text])
                                                           : std::nullopt;
    });
    if (claimant == at) {
      control.label = entries[text].label;
      control.text_nodes.resize(1 + control.texts.size());
      control.text_nodes[0] = entries[text].node;
      adopted[text] = true;
    }
  }
  size_t at = 0;
  std::erase_if(entries, [&](const Entry&) { return adopted[at++]; });
}

}  // namespace tapsight
