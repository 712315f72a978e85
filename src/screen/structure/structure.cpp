#include "screen/structure/structure.hpp"

#include <algorithm>
#include <map>

#include "screen/layout/order.hpp"
#include "screen/layout/screen_index.hpp"

namespace tapsight {
namespace {

class StructureFinder {
 public:
  explicit StructureFinder(const Screen& screen) : m_screen(screen), m_tree(screen.tree), m_index(screen) {
    for (const Entry& entry : screen.entries) {
      m_clear_count += screen.place(entry).is_clear() ? 1 : 0;
      m_any_covered = m_any_covered || !screen.place(entry).cover.empty();
    }
  }

  Structure run() && {
    m_found.title = find_title();
    for (int node = 0; node < m_tree.size(); ++node) {
      const int parent = m_tree.nodes[node].parent;
      const int outer_dialog = parent < 0 ? -1 : m_found.dialogs[parent];
      m_found.dialogs.push_back(is_dialog(node) ? node : outer_dialog);
      m_found.rows.push_back(parent >= 0 && m_tree.nodes[parent].role == Role::list);
      find_records(node);
    }
    std::ranges::for_each(m_screen.lists, [&](const List& list) { mark_rows(list); });
    return std::move(m_found);
  }

 private:
  bool is_dialog(int node) const {
    if (m_tree.nodes[node].role == Role::dialog) {
      return true;
    }
    if (!m_tree.nodes[node].solid || !m_any_covered) {
      return false;
    }
    Rect drawn;
    size_t inside = 0;
    size_t clear = 0;
    for (int i = node; i < m_tree.nodes[node].end; ++i) {
      inside += m_index.entry_at[i] >= 0 ? 1 : 0;
      if (m_index.entry_at[i] >= 0 && m_screen.places[i].is_clear()) {
        ++clear;
        drawn = m_tree.nodes[i].role == Role::backdrop ? drawn : drawn.unite(m_screen.places[i].visible);
      }
    }
    // A layer that fills the screen with content is the next screen, and what it covers is the last one.
    constexpr size_t k_max_lines_of_a_full_screen_prompt = 12;
    const size_t backdrop = 1;
    return clear > 0 && clear + backdrop >= m_clear_count &&
           (inside <= k_max_lines_of_a_full_screen_prompt || drawn.height < m_tree.screen.height * 0.8);
  }

  /// A list has only the rows that are in view. Their siblings of the same height are its other rows.
  void mark_rows(const List& list) {
    for (const int child : m_tree.children(list.container)) {
      const bool is_alike = std::abs(m_tree.nodes[child].frame.height - list.row_height) < list.row_height / 2;
      m_found.rows[child] = m_found.rows[child] || (m_screen.places[child].sight == Sight::offscreen && is_alike);
    }
    std::ranges::for_each(list.rows, [&](int row) { m_found.rows[row] = true; });
  }

  /// The first fixed text in the top bar, below the status bar and its clock.
  int find_title() const {
    for (const int root : m_tree.children(-1)) {
      int title = -1;
      for (const int i : m_index.plain_texts.below(root)) {
        const Node& node = m_tree.nodes[i];
        if (m_screen.places[i].scroller < 0 && may_be_title(m_tree, node, node.role) &&
            m_tree.screen.contains(node.frame.centre()) &&
            (title < 0 || outranks_as_title(m_tree, node, m_tree.nodes[title]))) {
          title = i;
        }
      }
      if (title >= 0) {
        return title;
      }
    }
    return -1;
  }

  /// Records are the children of a declared list, or siblings with the same structure that each contain a control. A
  /// few bare buttons together are none, since a button can change its label and remain the same button.
  void find_records(int container) {
    const Node& node = m_tree.nodes[container];
    if (m_index.controls[container] == 0 && node.role != Role::list) {
      return;
    }
    using Build = std::tuple<Role, bool, int>;
    std::map<Build, std::vector<int>> by_structure;
    for (const int child : m_tree.children(container)) {
      const Node& item = m_tree.nodes[child];
      const bool field = item.role == Role::text_field || item.role == Role::select || is_set_of_choices(child);
      if (node.role == Role::list ? m_index.controls[child] > 0 || !m_index.texts.below(child).empty()
                                  : m_index.controls[child] > 0 && !field && !item.scrollable) {
        const bool bare = m_index.controls[child] == 1 && m_index.texts.below(child).size() <= 1;
        by_structure[node.role == Role::list ? Build() : Build(item.role, bare, rounded(item.frame.width))].push_back(
            child);
      }
    }
    for (const auto& [build, rows] : by_structure) {
      const bool bare = m_index.controls[rows[0]] == 1 && m_index.texts.below(rows[0]).size() <= 1;
      const bool stacked = m_tree.nodes[rows.back()].frame.y != m_tree.nodes[rows[0]].frame.y;
      if (node.role == Role::list ||
          (bare ? rows.size() >= 4 && stacked && !are_loose_parts(container, rows) : alike(rows))) {
        m_found.records.push_back(rows);
      }
    }
  }

  /// A group of radio buttons or checkboxes with no text besides their labels is one form field.
  bool is_set_of_choices(int group) const {
    if (m_index.controls[group] < 2 || !m_index.plain_texts.below(group).empty()) {
      return false;
    }
    const auto is_choice = [&](int entry) {
      return entry < 0 || (m_screen.node(m_screen.entries[entry]).checked != Tristate::none &&
                           !m_screen.entries[entry].label.empty());
    };
    return std::all_of(m_index.entry_at.begin() + group, m_index.entry_at.begin() + m_tree.nodes[group].end, is_choice);
  }

  /// A tree may list the parts of all rows as siblings. A narrow button is then identified by the texts around it.
  bool are_loose_parts(int container, const std::vector<int>& controls) const {
    return m_tree.conventions.has_loose_rows &&
           m_index.plain_texts.below(container).size() * k_max_row_buttons >= controls.size() &&
           m_tree.nodes[controls[0]].frame.width < m_tree.nodes[container].frame.width / 2;
  }

  /// Whether siblings look like records of one kind, not like the header, body and footer of a screen.
  bool alike(const std::vector<int>& rows) const {
    std::map<std::pair<int, uint64_t>, size_t> kinds;
    size_t commonest = 0;
    for (const int row : rows) {
      uint64_t roles = 0;
      for (int i = row; i < m_tree.nodes[row].end; ++i) {
        roles |= uint64_t{1} << static_cast<unsigned>(m_tree.nodes[i].role);
      }
      const uint64_t control_roles = (uint64_t{1} << static_cast<unsigned>(Role::text)) - 1;
      commonest = std::max(commonest, ++kinds[{m_index.controls[row], roles & control_roles}]);
      if (m_tree.nodes[row].frame.height > m_tree.screen.height * 0.8 && rows.size() < 4) {
        return false;
      }
    }
    return commonest >= 2 && (commonest * 3 > rows.size() * 2 || rows.size() >= 4);
  }

  const Screen& m_screen;
  const Tree& m_tree;
  ScreenIndex m_index;
  size_t m_clear_count = 0;  ///< How many entries can be seen and are not covered.
  bool m_any_covered = false;
  Structure m_found;
};

}  // namespace

Structure find_structure(const Screen& screen) {
  return StructureFinder(screen).run();
}

}  // namespace tapsight
