#include "screen/layout/folding.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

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

/// Whether `part` occurs in `whole` at word boundaries.
bool has_phrase(std::string_view whole, std::string_view part) {
  const auto inside_word = [&](size_t at) {
    return at < whole.size() && std::isalnum(static_cast<unsigned char>(whole[at])) != 0;
  };
  for (size_t at = whole.find(part); at != std::string_view::npos; at = whole.find(part, at + 1)) {
    if (!inside_word(at - 1) && !inside_word(at + part.size())) {
      return true;
    }
  }
  return false;
}

bool already_shows(const Entry& entry, const std::string& text) {
  const auto in = [&](const std::string& said) {
    return said == text || has_phrase(cut(said, k_printed_length), text);
  };
  return in(entry.label) || std::ranges::any_of(entry.texts, in);
}

void add_text(Entry& entry, const std::string& text) {
  if (text.empty() || text == entry.label) {
    return;
  }
  if (already_shows(entry, text)) {
    entry.parts.push_back(text);
  } else if (entry.label.empty()) {
    entry.label = text;
  } else {
    entry.texts.push_back(text);
  }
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
    for (const auto& [owner, node] : m_fallback_labels) {
      if (m_entries[owner].label.empty()) {
        m_entries[owner].label = m_tree.nodes[node].label;
      }
    }
    drop_repeats();
    mark_blank_screen();
    return std::move(m_entries);
  }

 private:
  /// The entries that a node's descendants belong to.
  struct Scope {
    int control = -1;
    int caption = -1;  ///< A labelled container, whose label often repeats the texts inside it.
  };

  void visit(int index) {
    const Node& node = m_tree.nodes[index];
    Scope& scope = m_scopes[index];
    if (scope.control >= 0 && is_same_control(m_entries[scope.control], index)) {
      merge(m_entries[scope.control], index);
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
    } else if (scope.control >= 0) {
      fold_into(scope.control, index);
    } else if (!node.label.empty() && !repeats_caption(scope, index)) {
      add_entry(index, node.role == Role::heading || node.role == Role::image ? node.role : Role::text);
      scope.caption = static_cast<int>(m_entries.size()) - 1;
    }
  }

  bool repeats_caption(const Scope& scope, int index) const {
    return scope.caption >= 0 && sight(m_entries[scope.caption]) == m_places[index].sight &&
           already_shows(m_entries[scope.caption], m_tree.nodes[index].label);
  }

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
    return (role == Role::canvas || role == Role::web_view || hidden_page) && large && !nested && inside.texts == 0 &&
           inside.controls == 0;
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
           (fills && (plain_host || node.role == host.role)) || is_row_checkmark(outer, index);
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

  void merge(Entry& outer, int index) {
    const Node& node = m_tree.nodes[index];
    if (is_row_checkmark(outer, index)) {
      outer.role = node.role;
    } else if (is_control(node.role) &&
               (node.role != Role::button || node.disabled || node.expanded != Tristate::none)) {
      outer.node = index;
      outer.role = node.role;
    }
    add_text(outer, node.label);
    add_text(outer, node.text);
  }

  void fold_into(int owner, int index) {
    const Node& node = m_tree.nodes[index];
    Entry& entry = m_entries[owner];
    if (sight(entry) == Sight::visible && m_places[index].sight != Sight::visible) {
      m_fallback_labels.emplace_back(owner, index);  // Used only if the control would have no name at all.
      return;
    }
    add_text(entry, node.label);
    add_text(entry, node.text);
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
                .label = node.label,
                .icon = node.icon,
                .ticking = node.ticking};
    add_text(entry, node.text);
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
  std::vector<int> m_owners;  ///< For each entry, the entry of the control around it.
  std::vector<std::pair<int, int>> m_fallback_labels;
};

}  // namespace

std::vector<Entry> fold_entries(const Tree& tree, const std::vector<Place>& places) {
  return Folder(tree, places).run();
}

}  // namespace tapsight
