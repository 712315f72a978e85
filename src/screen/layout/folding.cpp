#include "screen/layout/folding.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "screen/layout/entry_texts.hpp"
#include "screen/model/words.hpp"

namespace tapsight {
namespace {

/// A touchable node with more texts than this is a container, not a control with a long name.
constexpr int k_most_folded_texts = 12;

/// Counts over a node's descendants.
struct Contents {
  int texts = 0;
  int controls = 0;
  bool scroller = false;
};

bool has_listed_word(const char* list, const std::string& icon) {
  return !icon.empty() && std::ranges::any_of(split(words_of_name(icon), ' '),
                                              [&](const std::string& word) { return is_listed_word(list, word); });
}

class Folder {
 public:
  Folder(const Tree& tree, const std::vector<Place>& places)
      : m_tree(tree), m_places(places), m_contents(tree.nodes.size()), m_scopes(tree.nodes.size()) {
    for (int i = tree.size() - 1; i >= 0; --i) {
      const Node& node = tree.nodes[i];
      if (node.parent >= 0) {
        const bool present = places[i].sight != Sight::hidden;
        Contents& total = m_contents[node.parent];
        total.texts += m_contents[i].texts + (present && !(node.label.empty() && node.value.empty()) ? 1 : 0);
        total.controls += m_contents[i].controls + (present && node.touchable() ? 1 : 0);
        total.scroller = total.scroller || m_contents[i].scroller || (node.scrollable && !node.touchable());
      }
    }
  }

  std::vector<Entry> run() && {
    for (int i = 0; i < m_tree.size(); ++i) {
      const int parent = m_tree.nodes[i].parent;
      m_scopes[i] = parent < 0 ? Scope{} : m_scopes[parent];
      if (m_places[i].sight != Sight::hidden) {
        visit(i);
      }
    }
    for (const auto& [owner, node] : m_clipped_texts) {
      Entry& entry = m_entries[owner];
      if (entry.label.empty()) {
        m_texts[owner].add(entry, m_tree, node);
      } else if (!m_tree.nodes[node].label.empty() && !m_texts[owner].absorbs(m_tree, node)) {
        entry.clipped.push_back(m_tree.nodes[node].label);
      }
    }
    drop_repeats();
    name_file_inputs();
    mark_blank_screen();
    return std::move(m_entries);
  }

 private:
  /// The entries that a node's descendants belong to.
  struct Scope {
    int control = -1;
    int caption = -1;  ///< A labelled container, whose label often repeats the texts inside it.
    bool in_table = false;
  };

  void visit(int index) {
    const Node& node = m_tree.nodes[index];
    Scope& scope = m_scopes[index];
    scope.in_table = scope.in_table || !node.cells.empty();
    if (node.role == Role::list && m_contents[index].controls > 0 && scope.control >= 0 &&
        m_entries[scope.control].role == Role::select && !m_tree.nodes[m_entries[scope.control].node].wheel) {
      scope.control = -1;  // The headings of an open list stay with their options.
    }
    if (scope.control >= 0 && is_same_control(m_entries[scope.control], index)) {
      merge(scope.control, index);
    } else if (is_opaque(index)) {
      add_entry(index, node.role == Role::web_view ? Role::web_view : Role::canvas).opaque = true;
    } else if (node.touchable() && !is_container(index)) {
      add_entry(index, is_control(node.role)            ? node.role
                       : node.checked != Tristate::none ? Role::toggle
                                                        : Role::button);
      scope.control = static_cast<int>(m_entries.size()) - 1;
    } else if (node.role == Role::progress || node.role == Role::dialog ||
               (node.role == Role::keyboard && m_contents[index].controls == 0)) {
      add_entry(index, node.role);
      scope.caption = static_cast<int>(m_entries.size()) - 1;
    } else if (scope.control >= 0 && m_tree.nodes[m_entries[scope.control].node].wheel) {
      return;  // A wheel's value already gives the text of its middle row.
    } else if (scope.control >= 0 && !(is_cell_of_row(scope.control) && node.label.empty() && is_telling_icon(index))) {
      fold_into(scope.control, index);
    } else if (!node.label.empty() && !repeats_caption(scope, index)) {
      add_entry(index, node.role == Role::heading || node.role == Role::image ? node.role : Role::text);
      scope.caption = static_cast<int>(m_entries.size()) - 1;
    } else if (node.label.empty() && is_telling_icon(index)) {
      add_entry(index, Role::image);
    }
  }

  bool repeats_caption(const Scope& scope, int index) {
    return scope.caption >= 0 && sight(m_entries[scope.caption]) == m_places[index].sight &&
           m_tree.nodes[index].text.empty() && m_texts[scope.caption].absorbs(m_tree, index);
  }

  /// Most icons only decorate a text. One that gives a status or a number's trend, or fills a table's cell, says
  /// something by itself.
  bool is_telling_icon(int index) const {
    const Node& node = m_tree.nodes[index];
    if (node.icon.empty()) {
      return false;
    }
    const bool is_cell = node.parent >= 0 && m_contents[node.parent].texts == 0 && m_scopes[index].in_table;
    const auto is_number = [&](int other) {
      return other >= 0 && other < m_tree.size() &&
             without_digits(m_tree.nodes[other].label) != m_tree.nodes[other].label &&
             share_a_line(node.frame, m_tree.nodes[other].frame);
    };
    const bool is_trend = has_listed_word("trendIcons", node.icon) && (is_number(index - 1) || is_number(node.end));
    return is_cell || is_trend || has_listed_word("markIcons", node.icon) || has_listed_word("statusIcons", node.icon);
  }

  bool is_cell_of_row(int owner) const { return !m_tree.nodes[m_entries[owner].node].cells.empty(); }

  Sight sight(const Entry& entry) const { return m_places[entry.node].sight; }

  bool is_opaque(int index) const {
    const Role role = m_tree.nodes[index].role;
    const Contents& inside = m_contents[index];
    // On a web page, any canvas larger than an icon is assumed to show content.
    const bool drawn = role == Role::canvas && m_tree.nodes[index].origin.web && m_scopes[index].control < 0;
    const bool large = m_tree.nodes[index].frame.short_side() >= m_tree.screen.short_side() / (drawn ? 16 : 5);
    const bool nested = index + 1 < m_tree.nodes[index].end && m_tree.nodes[index + 1].role == role;
    const Node& node = m_tree.nodes[index];
    const bool hidden_page = role == Role::group && !node.label.empty() && !node.touchable() &&
                             m_tree.conventions.names_hidden_pages &&
                             m_places[index].visible.area() >= m_tree.screen.area() / 2;
    return (role == Role::canvas || role == Role::web_view || hidden_page || is_self_drawn(index)) && large &&
           !nested && inside.texts == 0 && inside.controls == 0;
  }

  /// Android names a custom view by its base class. One that fills much of the screen, with nothing on it, draws
  /// itself.
  bool is_self_drawn(int index) const {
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
  bool is_container(int index) const {
    const Node& node = m_tree.nodes[index];
    const Contents& inside = m_contents[index];
    if ((is_control(node.role) && node.role != Role::cell) || node.checked != Tristate::none) {
      return false;
    }
    const bool large = m_places[index].visible.area() > m_tree.screen.area() * 0.6;
    const bool holds_things = inside.controls > 0 || inside.texts > 3;
    return inside.texts - inside.controls > k_most_folded_texts ||
           ((large || node.scrollable || node.role == Role::list) && holds_things) ||
           (inside.scroller && node.label.empty());
  }

  /// Platforms often nest two nodes for one control: one takes the touch, and the other has the role or the name.
  bool is_same_control(const Entry& outer, int index) const {
    const Node& node = m_tree.nodes[index];
    const Node& host = m_tree.nodes[outer.node];
    if (!node.touchable() || sight(outer) != m_places[index].sight) {
      return false;
    }
    const bool fills = node.frame.intersect(host.frame).area() >= host.frame.area() * 0.9;
    const bool role_only = node.role == Role::button && !node.clickable && host.clickable && node.label.empty();
    const bool plain_host = !is_control(host.role) && host.checked == Tristate::none;
    return (role_only && node.frame.contains(host.frame.centre())) ||
           (fills && (plain_host || node.role == host.role)) || is_row_checkmark(outer, index) ||
           is_own_knob(outer, index);
  }

  /// SwiftUI's toggle is a switch as wide as its row, with a nameless one inside.
  bool is_own_knob(const Entry& outer, int index) const {
    const Node& node = m_tree.nodes[index];
    const Node& host = m_tree.nodes[outer.node];
    return m_tree.conventions.has_wide_switches && host.role == Role::switch_ && node.role == Role::switch_ &&
           node.label.empty() && node.checked == host.checked;
  }

  /// Compose gives a row that can be checked no role, and draws its state with a nameless control.
  bool is_row_checkmark(const Entry& row, int index) const {
    const Node& node = m_tree.nodes[index];
    const Node& host = m_tree.nodes[row.node];
    return !is_control(host.role) && host.checked != Tristate::none && m_contents[row.node].controls == 1 &&
           node.label.empty() &&
           (node.role == Role::radio || node.role == Role::checkbox || node.role == Role::switch_) &&
           (node.checked == host.checked || node.checked == Tristate::none);
  }

  void merge(int owner, int index) {
    Entry& outer = m_entries[owner];
    const Node& node = m_tree.nodes[index];
    if (is_row_checkmark(outer, index)) {
      outer.role = node.role;
    } else if (is_control(node.role) && !is_own_knob(outer, index) &&
               (node.role != Role::button || node.disabled || node.expanded != Tristate::none)) {
      outer.node = index;
      outer.role = node.role;
    }
    m_texts[owner].add(outer, m_tree, index);
  }

  void fold_into(int owner, int index) {
    const Node& node = m_tree.nodes[index];
    Entry& entry = m_entries[owner];
    if (sight(entry) == Sight::visible && m_places[index].sight != Sight::visible) {
      m_clipped_texts.emplace_back(owner, index);
      return;
    }
    m_texts[owner].add(entry, m_tree, index);
    const Role role = m_tree.nodes[entry.node].role;
    if (role != Role::button && m_tree.nodes[entry.node].checked == Tristate::none &&
        has_listed_word("markIcons", node.icon)) {
      entry.mark = node.icon;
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
    m_owners.push_back(owner);
    return m_entries.emplace_back(std::move(entry));
  }

  /// Drops a duplicate text in the same place, and an unlabelled wrapper around a single control.
  void drop_repeats() {
    std::vector<bool> dropped(m_entries.size());
    for (size_t i = 0; i < m_entries.size(); ++i) {
      Entry& entry = m_entries[i];
      const Rect& frame = m_tree.nodes[entry.node].frame;
      if (const int owner = m_owners[i]; owner >= 0) {
        const Entry& outer = m_entries[owner];
        const bool wrapper = outer.label.empty() && outer.role == Role::cell && m_contents[outer.node].controls == 1 &&
                             !m_tree.nodes[outer.node].clickable;
        dropped[owner] = wrapper;
        entry.parent = wrapper ? outer.parent : outer.node;
        entry.label_in_parent = !entry.label.empty() && entry.label == outer.label && sight(entry) == sight(outer);
      }
      if (i > 0 && !entry.takes_ref() && !entry.label.empty()) {
        const Entry& before = m_entries[i - 1];
        dropped[i] = before.label == entry.label && entry.texts.empty() && sight(before) == sight(entry) &&
                     m_tree.nodes[before.node].frame.contains(frame.centre());
      }
    }
    size_t at = 0;
    std::erase_if(m_entries, [&](const Entry&) { return dropped[at++]; });
  }

  /// A transparent file input often lies over the button that names it. The two are one control.
  void name_file_inputs() {
    std::vector<int> named;
    for (Entry& input : m_entries) {
      if (!m_tree.nodes[input.node].takes_file) {
        continue;
      }
      const auto beneath = std::ranges::find_if(m_entries, [&](const Entry& other) {
        return &other != &input && !other.label.empty() && sight(other) == Sight::visible &&
               !m_places[other.node].cover.empty() && m_places[input.node].is_clear() &&
               m_tree.nodes[input.node].frame.contains(m_tree.nodes[other.node].frame.centre());
      });
      if (beneath != m_entries.end() && input.label.empty()) {
        input.label = beneath->label;
        input.text_nodes = {beneath->node};
        named.push_back(beneath->node);
      }
    }
    std::erase_if(m_entries, [&](const Entry& entry) { return std::ranges::count(named, entry.node) > 0; });
  }

  /// A native screen with no accessible elements is drawn by the app itself, as games are.
  void mark_blank_screen() {
    const auto seen = [&](const Entry& entry) { return sight(entry) == Sight::visible; };
    if (!m_tree.conventions.is_document && !m_places.empty() && m_places[0].sight == Sight::visible &&
        std::ranges::none_of(m_entries, seen)) {
      m_entries.insert(m_entries.begin(), Entry{.node = 0, .role = Role::canvas, .opaque = true});
    }
  }

  const Tree& m_tree;
  const std::vector<Place>& m_places;
  std::vector<Contents> m_contents;
  std::vector<Scope> m_scopes;
  std::vector<Entry> m_entries;
  std::vector<EntryTexts> m_texts;  ///< One for each entry.
  std::vector<int> m_owners;        ///< For each entry, the entry of the control around it.
  std::vector<std::pair<int, int>> m_clipped_texts;
};

}  // namespace

std::vector<Entry> fold_entries(const Tree& tree, const std::vector<Place>& places) {
  return Folder(tree, places).run();
}

}  // namespace tapsight
