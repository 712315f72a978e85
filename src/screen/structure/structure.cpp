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
      m_hittable_count += screen.place(entry).is_hittable() ? 1 : 0;
      m_any_covered = m_any_covered || !screen.place(entry).cover.empty();
    }
  }

  Structure run() && {
    m_structure.title = find_title();
    for (int node = 0; node < m_tree.size(); ++node) {
      const int parent = m_tree.nodes[node].parent;
      const int outer_dialog = parent < 0 ? -1 : m_structure.dialogs[parent];
      m_structure.dialogs.push_back(is_dialog(node) ? node : outer_dialog);
      m_structure.is_row.push_back(parent >= 0 && m_tree.nodes[parent].role == Role::list);
      find_row_groups(node);
    }
    std::ranges::for_each(m_screen.lists, [&](const List& list) { mark_rows(list); });
    return std::move(m_structure);
  }

 private:
  bool is_dialog(int node) const {
    if (m_tree.nodes[node].role == Role::dialog) {
      return true;
    }
    if (!m_tree.nodes[node].occludes || !m_any_covered) {
      return false;
    }
    Rect content_bounds;
    size_t entry_count = 0;
    size_t hittable = 0;
    for (int i = node; i < m_tree.nodes[node].end; ++i) {
      entry_count += m_index.entry_at[i] >= 0 ? 1 : 0;
      if (m_index.entry_at[i] >= 0 && m_screen.places[i].is_hittable()) {
        ++hittable;
        if (m_tree.nodes[i].role != Role::backdrop) {
          content_bounds = content_bounds.unite(m_screen.places[i].visible);
        }
      }
    }
    // An overlay that fills the screen with content is a new screen over the previous one, and not a dialog.
    constexpr size_t k_max_full_screen_dialog_lines = 12;
    // One hittable entry is allowed outside the overlay, since its backdrop may be a sibling.
    return hittable > 0 && hittable + 1 >= m_hittable_count &&
           (entry_count <= k_max_full_screen_dialog_lines || content_bounds.height < m_tree.screen.height * 0.8);
  }

  /// `List::rows` has only the rows in view. Offscreen siblings of a similar height count as rows too.
  void mark_rows(const List& list) {
    for (const int child : m_tree.children(list.container)) {
      const double height = m_tree.nodes[child].frame.height;
      if (m_screen.places[child].is_offscreen() && std::abs(height - list.row_height) < list.row_height / 2) {
        m_structure.is_row[child] = true;
      }
    }
    std::ranges::for_each(list.rows, [&](int row) { m_structure.is_row[row] = true; });
  }

  /// The first fixed text in the top bar, below the status bar and its clock.
  int find_title() const {
    const double band = band_height(m_tree.screen);
    const double min_y = m_tree.conventions.has_status_bar ? band / 3 : 0;
    const bool is_web_page = m_tree.conventions.is_web_page;
    for (const int root : m_tree.children(-1)) {
      int title = -1;
      for (const int i : m_index.plain_texts.within(root)) {
        const Node& node = m_tree.nodes[i];
        const Point centre = node.frame.centre();
        const bool is_candidate = m_screen.places[i].scroller < 0 && centre.y >= min_y && centre.y < band &&
                                  m_tree.screen.contains(centre) && (!is_web_page || node.role == Role::heading);
        // Compose lists a top bar after the content, so a later text wins if it is higher on the screen.
        if (is_candidate && (title < 0 || (!is_web_page && node.frame.bottom() <= m_tree.nodes[title].frame.y))) {
          title = i;
        }
      }
      if (title >= 0) {
        return title;
      }
    }
    return -1;
  }

  /// Whether a subtree is one control with at most one text.
  bool is_bare_control(int node) const { return m_index.controls[node] == 1 && m_index.texts.within(node).size() <= 1; }

  /// A row group is the children of a declared list, or siblings with the same structure that each contain a control. A
  /// few bare buttons are not a row group, since a button can change its label and remain the same button.
  void find_row_groups(int container) {
    const bool is_list = m_tree.nodes[container].role == Role::list;
    if (m_index.controls[container] == 0 && !is_list) {
      return;
    }
    std::map<std::tuple<Role, bool, int>, std::vector<int>> by_shape;
    for (const int child : m_tree.children(container)) {
      const Node& item = m_tree.nodes[child];
      const bool is_field = item.role == Role::text_field || item.role == Role::select || is_set_of_choices(child);
      if (is_list && (m_index.controls[child] > 0 || !m_index.texts.within(child).empty())) {
        by_shape[{}].push_back(child);
      } else if (m_index.controls[child] > 0 && !is_field && !item.scrollable) {
        by_shape[{item.role, is_bare_control(child), rounded(item.frame.width)}].push_back(child);
      }
    }
    for (const auto& [shape, rows] : by_shape) {
      const bool stacked = m_tree.nodes[rows.back()].frame.y != m_tree.nodes[rows[0]].frame.y;
      if (is_list || (is_bare_control(rows[0]) ? rows.size() >= 4 && stacked && !are_parts_of_flat_rows(container, rows)
                                               : are_of_one_kind(rows))) {
        m_structure.row_groups.push_back(rows);
      }
    }
  }

  /// A group of radio buttons or checkboxes with no text besides their labels is one form field.
  bool is_set_of_choices(int group) const {
    if (m_index.controls[group] < 2 || !m_index.plain_texts.within(group).empty()) {
      return false;
    }
    const auto is_choice = [&](int entry) {
      return entry < 0 || (m_screen.node(m_screen.entries[entry]).checked != Tristate::none &&
                           !m_screen.entries[entry].label.empty());
    };
    return std::all_of(m_index.entry_at.begin() + group, m_index.entry_at.begin() + m_tree.nodes[group].end, is_choice);
  }

  /// Whether narrow controls belong to rows that have no nodes. Such controls are identified by the texts around them,
  /// and are not rows themselves.
  bool are_parts_of_flat_rows(int container, const std::vector<int>& controls) const {
    return m_tree.conventions.has_flat_rows &&
           m_index.plain_texts.within(container).size() * k_max_row_buttons >= controls.size() &&
           m_tree.nodes[controls[0]].frame.width < m_tree.nodes[container].frame.width / 2;
  }

  /// Whether siblings look like items of one kind, not like the header, body and footer of a screen.
  bool are_of_one_kind(const std::vector<int>& rows) const {
    std::map<std::pair<int, uint64_t>, size_t> counts_by_kind;
    size_t most_common_count = 0;
    for (const int row : rows) {
      uint64_t roles = 0;
      for (int i = row; i < m_tree.nodes[row].end; ++i) {
        roles |= uint64_t{1} << static_cast<unsigned>(m_tree.nodes[i].role);
      }
      const uint64_t control_roles = (uint64_t{1} << static_cast<unsigned>(Role::text)) - 1;
      most_common_count = std::max(most_common_count, ++counts_by_kind[{m_index.controls[row], roles & control_roles}]);
      if (m_tree.nodes[row].frame.height > m_tree.screen.height * 0.8 && rows.size() < 4) {
        return false;
      }
    }
    return most_common_count >= 2 && (most_common_count * 3 > rows.size() * 2 || rows.size() >= 4);
  }

  const Screen& m_screen;
  const Tree& m_tree;
  ScreenIndex m_index;
  size_t m_hittable_count = 0;
  bool m_any_covered = false;
  Structure m_structure;
};

}  // namespace

Structure find_structure(const Screen& screen) {
  return StructureFinder(screen).run();
}

}  // namespace tapsight
