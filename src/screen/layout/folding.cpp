#include "screen/layout/folding.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "screen/layout/entry_texts.hpp"
#include "screen/model/words.hpp"

namespace tapsight {
namespace {

/// A touchable node with more texts than this is a container, not a control with a long name.
constexpr int k_max_folded_texts = 12;

/// Counts over a node's descendants.
struct SubtreeCounts {
  int texts = 0;
  int controls = 0;
  bool has_scroller = false;
};

bool icon_is_in_list(const char* list, const std::string& icon) {
  return !icon.empty() && std::ranges::any_of(split(words_of_name(icon), ' '),
                                              [&](const std::string& word) { return is_listed_word(list, word); });
}

class EntryBuilder {
 public:
  EntryBuilder(const Tree& tree, const std::vector<Place>& places)
      : m_tree(tree), m_places(places), m_counts(tree.nodes.size()), m_scopes(tree.nodes.size()) {
    for (int i = tree.size() - 1; i >= 0; --i) {
      const Node& node = tree.nodes[i];
      if (node.parent >= 0) {
        const bool is_present = !places[i].is_hidden();
        SubtreeCounts& total = m_counts[node.parent];
        total.texts += m_counts[i].texts + (is_present && !(node.label.empty() && node.value.empty()) ? 1 : 0);
        total.controls += m_counts[i].controls + (is_present && node.touchable() ? 1 : 0);
        total.has_scroller = total.has_scroller || m_counts[i].has_scroller || (node.scrollable && !node.touchable());
      }
    }
  }

  std::vector<Entry> run() && {
    for (int i = 0; i < m_tree.size(); ++i) {
      const int parent = m_tree.nodes[i].parent;
      m_scopes[i] = parent < 0 ? Scope{} : m_scopes[parent];
      if (!m_places[i].is_hidden()) {
        visit(i);
      }
    }
    for (const auto& [owner, node] : m_clipped_texts) {
      Entry& entry = m_entries[owner];
      if (entry.label.empty()) {
        m_texts[owner].add(entry, m_tree, node);
      } else if (!m_tree.nodes[node].label.empty() && !m_texts[owner].try_absorb(m_tree, node)) {
        entry.clipped.push_back(m_tree.nodes[node].label);
      }
    }
    drop_duplicates();
    label_file_inputs();
    mark_blank_screen();
    return std::move(m_entries);
  }

 private:
  /// The enclosing entries that a node passes on to its descendants, as indexes into `m_entries`.
  struct Scope {
    int control = -1;
    int labelled_ancestor = -1;  ///< Its label often repeats the texts inside it.
    bool in_table = false;
  };

  void visit(int index) {
    const Node& node = m_tree.nodes[index];
    Scope& scope = m_scopes[index];
    scope.in_table = scope.in_table || !node.cells.empty();
    if (node.role == Role::list && m_counts[index].controls > 0 && scope.control >= 0 &&
        m_entries[scope.control].role == Role::select && !node_of(m_entries[scope.control]).wheel) {
      scope.control = -1;  // An open list's headings are not folded into the `Select`.
    }
    if (scope.control >= 0 && is_same_control(m_entries[scope.control], index)) {
      merge(scope.control, index);
    } else if (is_opaque(index)) {
      add_entry(index, node.role == Role::web_view ? Role::web_view : Role::canvas).opaque = true;
    } else if (node.touchable() && !is_background(index)) {
      const Role default_role = node.checked != Tristate::none ? Role::toggle : Role::button;
      add_entry(index, is_control(node.role) ? node.role : default_role);
      scope.control = static_cast<int>(m_entries.size()) - 1;
    } else if (node.role == Role::progress || node.role == Role::dialog ||
               (node.role == Role::keyboard && m_counts[index].controls == 0)) {
      add_entry(index, node.role);
      scope.labelled_ancestor = static_cast<int>(m_entries.size()) - 1;
    } else if (scope.control >= 0 && node_of(m_entries[scope.control]).wheel) {
      return;  // A wheel's value already gives the text of its middle row.
    } else if (scope.control >= 0 && (node_of(m_entries[scope.control]).cells.empty() || !is_meaningful_icon(index))) {
      fold_into(scope.control, index);
    } else if (!node.label.empty() && !repeats_ancestor(scope, index)) {
      add_entry(index, node.role == Role::heading || node.role == Role::image ? node.role : Role::text);
      scope.labelled_ancestor = static_cast<int>(m_entries.size()) - 1;
    } else if (is_meaningful_icon(index)) {
      add_entry(index, Role::image);
    }
  }

  bool repeats_ancestor(const Scope& scope, int index) {
    return scope.labelled_ancestor >= 0 &&
           visibility_of(m_entries[scope.labelled_ancestor]) == m_places[index].visibility &&
           m_tree.nodes[index].text.empty() && m_texts[scope.labelled_ancestor].try_absorb(m_tree, index);
  }

  /// Most icons only decorate a text. An icon gets its own entry if it shows a status or a number's trend, or if it is
  /// the only content of a table's cell.
  bool is_meaningful_icon(int index) const {
    const Node& node = m_tree.nodes[index];
    if (node.icon.empty() || !node.label.empty()) {
      return false;
    }
    const bool is_cell = node.parent >= 0 && m_counts[node.parent].texts == 0 && m_scopes[index].in_table;
    const auto is_number = [&](int other) {
      return other >= 0 && other < m_tree.size() &&
             without_digits(m_tree.nodes[other].label) != m_tree.nodes[other].label &&
             share_a_line(node.frame, m_tree.nodes[other].frame);
    };
    const bool is_trend = icon_is_in_list("trendIcons", node.icon) && (is_number(index - 1) || is_number(node.end));
    return is_cell || is_trend || icon_is_in_list("markIcons", node.icon) || icon_is_in_list("statusIcons", node.icon);
  }

  const Node& node_of(const Entry& entry) const { return m_tree.nodes[entry.node]; }
  Visibility visibility_of(const Entry& entry) const { return m_places[entry.node].visibility; }

  bool is_opaque(int index) const {
    const Node& node = m_tree.nodes[index];
    const Role role = node.role;
    const SubtreeCounts& inside = m_counts[index];
    // On a web page, any canvas or unread frame larger than an icon is assumed to show content.
    const bool is_web_canvas =
        (role == Role::canvas || role == Role::web_view) && node.origin.web && m_scopes[index].control < 0;
    const bool large = node.frame.short_side() >= m_tree.screen.short_side() / (is_web_canvas ? 16 : 5);
    const bool nested = index + 1 < node.end && m_tree.nodes[index + 1].role == role;
    const bool hidden_page = role == Role::group && !node.label.empty() && !node.touchable() &&
                             m_tree.conventions.names_hidden_pages &&
                             m_places[index].visible.area() >= m_tree.screen.area() / 2;
    if (role == Role::canvas && node.origin.type == "android.view.View") {
      return may_show_content(index) || (is_custom_drawn(index) && large);
    }
    return (role == Role::canvas || role == Role::web_view || hidden_page || is_custom_drawn(index)) && large &&
           !nested && inside.texts == 0 && inside.controls == 0;
  }

  /// Whether a view that is known to draw itself is more than an icon, a divider, or a control's face.
  bool may_show_content(int index) const {
    const Node& node = m_tree.nodes[index];
    const double icon_side = m_tree.screen.short_side() / 12;
    return !node.touchable() && m_scopes[index].control < 0 && node.frame.area() > icon_side * icon_side &&
           node.frame.short_side() >= icon_side / 3;
  }

  /// Android reports a custom view as a plain `View`. If it is large and no label or control lies over it, the app is
  /// assumed to draw its content.
  bool is_custom_drawn(int index) const {
    const Node& node = m_tree.nodes[index];
    const Rect& area = m_places[index].visible;
    if (node.origin.type != "android.view.View" || node.end != index + 1 || !node.label.empty() || node.scrollable ||
        m_scopes[index].control >= 0 || area.area() < m_tree.screen.area() * 0.4 ||
        area.height >= m_tree.screen.height * 0.95) {
      return false;
    }
    return std::ranges::none_of(m_tree.nodes, [&](const Node& other) {
      return &other != &node && (!other.label.empty() || other.touchable()) && area.contains(other.frame.centre());
    });
  }

  /// Whether a touchable node is only a background for its contents, and not a control.
  bool is_background(int index) const {
    const Node& node = m_tree.nodes[index];
    const SubtreeCounts& inside = m_counts[index];
    if ((is_control(node.role) && node.role != Role::cell) || node.checked != Tristate::none) {
      return false;
    }
    const bool large = m_places[index].visible.area() > m_tree.screen.area() * 0.6;
    const bool has_content = inside.controls > 0 || inside.texts > 3;
    return inside.texts - inside.controls > k_max_folded_texts ||
           ((large || node.scrollable || node.role == Role::list) && has_content) ||
           (inside.has_scroller && node.label.empty());
  }

  /// Whether a node is part of the control `outer`. Platforms often nest two nodes for one control: one is clickable,
  /// and the other has the role or the label.
  bool is_same_control(const Entry& outer, int index) const {
    const Node& node = m_tree.nodes[index];
    const Node& outer_node = node_of(outer);
    if (!node.touchable() || visibility_of(outer) != m_places[index].visibility) {
      return false;
    }
    const bool fills_outer = node.frame.intersect(outer_node.frame).area() >= outer_node.frame.area() * 0.9;
    const bool only_adds_role =
        node.role == Role::button && !node.clickable && outer_node.clickable && node.label.empty();
    const bool outer_has_no_role = !is_control(outer_node.role) && outer_node.checked == Tristate::none;
    return (only_adds_role && node.frame.contains(outer_node.frame.centre())) ||
           (fills_outer && (outer_has_no_role || node.role == outer_node.role)) || is_row_checkmark(outer, index) ||
           is_switch_knob(outer, index);
  }

  /// SwiftUI's toggle is a switch as wide as its row, with an unlabelled switch inside.
  bool is_switch_knob(const Entry& outer, int index) const {
    const Node& node = m_tree.nodes[index];
    const Node& outer_node = node_of(outer);
    return m_tree.conventions.has_wide_switches && outer_node.role == Role::switch_ && node.role == Role::switch_ &&
           node.label.empty() && node.checked == outer_node.checked;
  }

  /// In Compose, a checkable row has no role, and an unlabelled control inside it shows the row's state.
  bool is_row_checkmark(const Entry& row, int index) const {
    const Node& node = m_tree.nodes[index];
    const Node& outer_node = node_of(row);
    return !is_control(outer_node.role) && outer_node.checked != Tristate::none && m_counts[row.node].controls == 1 &&
           node.label.empty() &&
           (node.role == Role::radio || node.role == Role::checkbox || node.role == Role::switch_) &&
           (node.checked == outer_node.checked || node.checked == Tristate::none);
  }

  void merge(int owner, int index) {
    Entry& outer = m_entries[owner];
    const Node& node = m_tree.nodes[index];
    if (is_row_checkmark(outer, index)) {
      outer.role = node.role;
    } else if (is_control(node.role) && !is_switch_knob(outer, index) &&
               (node.role != Role::button || node.disabled || node.expanded != Tristate::none)) {
      outer.node = index;
      outer.role = node.role;
    }
    m_texts[owner].add(outer, m_tree, index);
  }

  void fold_into(int owner, int index) {
    const Node& node = m_tree.nodes[index];
    Entry& entry = m_entries[owner];
    if (visibility_of(entry) == Visibility::visible && !m_places[index].is_visible()) {
      m_clipped_texts.emplace_back(owner, index);
      return;
    }
    m_texts[owner].add(entry, m_tree, index);
    const Node& outer_node = node_of(entry);
    if (outer_node.role != Role::button && outer_node.checked == Tristate::none &&
        icon_is_in_list("markIcons", node.icon)) {
      entry.state_icon = node.icon;
    }
    entry.ticking = entry.ticking || node.ticking;
    if (entry.icon.empty()) {
      entry.icon = node.icon;
    }
  }

  Entry& add_entry(int index, Role role) {
    const Node& node = m_tree.nodes[index];
    const int owner = m_scopes[index].control;
    Entry entry{.node = index,
                .parent = owner < 0 ? -1 : m_entries[owner].node,
                .role = role,
                .icon = node.icon,
                .ticking = node.ticking};
    m_texts.emplace_back().add(entry, m_tree, index);
    m_enclosing_controls.push_back(owner);
    return m_entries.emplace_back(std::move(entry));
  }

  /// Drops a duplicate text in the same place, and an unlabelled wrapper around a single control.
  void drop_duplicates() {
    std::vector<bool> dropped(m_entries.size());
    for (size_t i = 0; i < m_entries.size(); ++i) {
      Entry& entry = m_entries[i];
      const Rect& frame = node_of(entry).frame;
      if (const int owner = m_enclosing_controls[i]; owner >= 0) {
        const Entry& outer = m_entries[owner];
        const bool wrapper = outer.label.empty() && outer.role == Role::cell && m_counts[outer.node].controls == 1 &&
                             !node_of(outer).clickable;
        dropped[owner] = wrapper;
        entry.parent = wrapper ? outer.parent : outer.node;
        entry.label_in_parent =
            !entry.label.empty() && entry.label == outer.label && visibility_of(entry) == visibility_of(outer);
      }
      if (i > 0 && !entry.takes_ref() && !entry.label.empty()) {
        const Entry& before = m_entries[i - 1];
        dropped[i] = before.label == entry.label && entry.texts.empty() &&
                     visibility_of(before) == visibility_of(entry) && node_of(before).frame.contains(frame.centre());
      }
    }
    size_t index = 0;
    std::erase_if(m_entries, [&](const Entry&) { return dropped[index++]; });
  }

  /// A transparent file input often lies over a styled button. The input takes the button's label and replaces it.
  void label_file_inputs() {
    std::vector<int> replaced;
    for (Entry& input : m_entries) {
      if (!node_of(input).is_file_input) {
        continue;
      }
      const auto styled_button = std::ranges::find_if(m_entries, [&](const Entry& other) {
        return &other != &input && !other.label.empty() && visibility_of(other) == Visibility::visible &&
               !m_places[other.node].cover.empty() && m_places[input.node].is_hittable() &&
               node_of(input).frame.contains(node_of(other).frame.centre());
      });
      if (styled_button != m_entries.end() && input.label.empty()) {
        input.label = styled_button->label;
        input.text_nodes = {styled_button->node};
        replaced.push_back(styled_button->node);
      }
    }
    std::erase_if(m_entries, [&](const Entry& entry) { return std::ranges::count(replaced, entry.node) > 0; });
  }

  /// A native screen with no accessible elements is drawn by the app itself, as games are.
  void mark_blank_screen() {
    const auto is_visible = [&](const Entry& entry) { return visibility_of(entry) == Visibility::visible; };
    if (!m_tree.conventions.is_web_page && !m_places.empty() && m_places[0].is_visible() &&
        std::ranges::none_of(m_entries, is_visible)) {
      m_entries.insert(m_entries.begin(), Entry{.node = 0, .role = Role::canvas, .opaque = true});
    }
  }

  const Tree& m_tree;
  const std::vector<Place>& m_places;
  std::vector<SubtreeCounts> m_counts;
  std::vector<Scope> m_scopes;
  std::vector<Entry> m_entries;
  std::vector<EntryTexts> m_texts;                   ///< One for each entry.
  std::vector<int> m_enclosing_controls;             ///< For each entry, the entry of the control around it.
  std::vector<std::pair<int, int>> m_clipped_texts;  ///< A visible entry, and a node inside it that is out of view.
};

}  // namespace

std::vector<Entry> fold_entries(const Tree& tree, const std::vector<Place>& places) {
  return EntryBuilder(tree, places).run();
}

}  // namespace tapsight
