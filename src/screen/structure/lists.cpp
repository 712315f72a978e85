#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "screen/structure/structure.hpp"

namespace tapsight {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  const size_t middle = values.size() / 2;
  return values.size() % 2 == 1 ? values[middle] : (values[middle - 1] + values[middle]) / 2;
}

/// Counts of the visible entries in a node's subtree.
struct EntryCounts {
  int entries = 0;
  int controls = 0;
  int fields = 0;
};

class ListFinder {
 public:
  explicit ListFinder(const Screen& screen) : m_tree(screen.tree), m_counts(m_tree.nodes.size()) {
    for (const Entry& entry : screen.entries) {
      if (screen.place(entry).is_hittable()) {
        m_counts[entry.node] = {1, static_cast<int>(is_control(entry.role)),
                                static_cast<int>(entry.role == Role::text_field)};
      }
    }
    for (int i = m_tree.size() - 1; i >= 0; --i) {
      if (const int parent = m_tree.nodes[i].parent; parent >= 0) {
        m_counts[parent].entries += m_counts[i].entries;
        m_counts[parent].controls += m_counts[i].controls;
        m_counts[parent].fields += m_counts[i].fields;
      }
    }
  }

  std::vector<List> run() && {
    for (int container = 0; container < m_tree.size(); ++container) {
      if (m_counts[container].entries < 2 || in_wheel(container)) {
        continue;
      }
      std::vector<int> children = m_tree.children(container);
      std::erase_if(children, [&](int child) {
        return m_counts[child].entries == 0 || m_tree.nodes[child].role == Role::heading;
      });
      std::ranges::stable_sort(children, {},
                               [&](int child) { return std::pair(rounded(frame(child).y), frame(child).x); });
      if (m_tree.nodes[container].role == Role::list) {
        add_declared(container, std::move(children));
      } else if (children.size() >= 2) {
        add_by_equal_height(container, children);
        add_by_even_spacing(container, children);
        add_flat_rows(container, children);
      }
    }
    return rank_candidates();
  }

 private:
  const Rect& frame(int node) const { return m_tree.nodes[node].frame; }

  bool in_wheel(int node) const {
    const int parent = m_tree.nodes[node].parent;
    return m_tree.nodes[node].wheel || (parent >= 0 && m_tree.nodes[parent].wheel);
  }

  std::vector<double> sizes(const std::vector<int>& rows, double Rect::*dimension) const {
    std::vector<double> values;
    std::ranges::transform(rows, std::back_inserter(values), [&](int row) { return frame(row).*dimension; });
    return values;
  }

  size_t count_rows_with(const std::vector<int>& rows, int EntryCounts::*kind) const {
    return std::ranges::count_if(rows, [&](int row) { return m_counts[row].*kind > 0; });
  }

  /// The thresholds here are in points. A tree in pixels is converted by assuming that its screen is 400 points wide.
  double to_points(double length) const {
    return m_tree.conventions.in_pixels ? length * 400 / m_tree.screen.short_side() : length;
  }

  void add_declared(int container, std::vector<int> rows) {
    if (count_rows_with(rows, &EntryCounts::controls) * 2 >= rows.size()) {  // Rows with no control are section titles.
      std::erase_if(rows, [&](int row) { return m_counts[row].controls == 0; });
    }
    if (rows.size() >= 2 && median(sizes(rows, &Rect::height)) <= m_tree.screen.height / 2) {
      add(container, std::move(rows), 1, true);
    }
  }

  void add_by_equal_height(int container, const std::vector<int>& children) {
    std::map<int, std::vector<int>> by_height;
    for (const int child : children) {
      by_height[rounded(frame(child).height)].push_back(child);
    }
    for (auto& [height, rows] : by_height) {
      std::vector<double> gaps;
      for (size_t i = 1; i < rows.size(); ++i) {
        gaps.push_back(frame(rows[i]).y - frame(rows[i - 1]).y);
      }
      if (!gaps.empty() && median(gaps) > 0) {
        add_if_list_shaped(container, std::move(rows), gaps, [](double gap, double median_gap) {
          return std::abs(gap - median_gap) <= median_gap * 0.4;
        });
      }
    }
  }

  void add_by_even_spacing(int container, const std::vector<int>& children) {
    std::map<int, std::vector<int>> by_left;
    for (const int child : children) {
      std::vector<int>& rows = by_left[rounded(frame(child).x)];
      const bool overlaps = !rows.empty() && frame(child).y < frame(rows.back()).bottom() - 1;
      if (frame(child).width >= frame(container).width * 0.6 && !overlaps) {
        rows.push_back(child);
      }
    }
    for (auto& [left, rows] : by_left) {
      std::vector<double> gaps;
      for (size_t i = 1; i < rows.size(); ++i) {
        gaps.push_back(frame(rows[i]).y - frame(rows[i - 1]).bottom());
      }
      if (!gaps.empty() && width_ratio(rows) <= 1.5) {
        add_if_list_shaped(container, std::move(rows), gaps, [&](double gap, double median_gap) {
          return to_points(gap) <= 4 || std::abs(gap - median_gap) <= median_gap * 0.5;
        });
      }
    }
  }

  /// A tree may have no node for a row, and list its parts as siblings. Each row then ends with the same kind of
  /// control, and the next begins with a text at the same x position. That text represents the row.
  void add_flat_rows(int container, const std::vector<int>& children) {
    if (!m_tree.conventions.has_flat_rows || !m_tree.nodes[container].scrollable) {
      return;
    }
    const auto shape = [&](int node) {
      return std::tuple(m_tree.nodes[node].role, rounded(frame(node).x), rounded(frame(node).height));
    };
    std::map<std::pair<decltype(shape(0)), decltype(shape(0))>, std::vector<int>> by_boundary;
    for (size_t i = 1; i < children.size(); ++i) {
      const int end = children[i - 1];
      const int start = children[i];
      if (m_counts[end].controls == 1 && m_tree.nodes[start].role == Role::text &&
          frame(start).y >= frame(end).bottom()) {
        by_boundary[{shape(end), shape(start)}].push_back(start);
      }
    }
    for (auto& boundary : by_boundary) {
      std::vector<int>& rows = boundary.second;
      const auto first = std::ranges::find_if(children, [&](int child) { return shape(child) == shape(rows[0]); });
      if (rows.size() >= 2 && *first != rows[0]) {
        rows.insert(rows.begin(), *first);
      }
      if (rows.size() >= 3 && m_counts[container].fields == 0) {
        add(container, std::move(rows), 1, false);
        m_candidates.back().prints_row_numbers = true;
      }
    }
  }

  double width_ratio(const std::vector<int>& rows) const {
    const auto [narrowest, widest] = std::ranges::minmax(sizes(rows, &Rect::width));
    return widest / std::max(narrowest, 1.0);
  }

  double mean_width(const std::vector<int>& rows) const {
    const std::vector<double> widths = sizes(rows, &Rect::width);
    return to_points(std::accumulate(widths.begin(), widths.end(), 0.0) / static_cast<double>(rows.size()));
  }

  /// Adds the rows as a list if they have a list's shape. `matches_median` tests each gap against the median.
  template <typename GapTest>
  void add_if_list_shaped(int container, std::vector<int> rows, const std::vector<double>& gaps,
                          GapTest matches_median) {
    const double median_gap = median(gaps);
    const auto regular_gaps = std::ranges::count_if(gaps, [&](double gap) { return matches_median(gap, median_gap); });
    const double consistency = static_cast<double>(regular_gaps) / static_cast<double>(gaps.size());
    const std::vector<double> heights = sizes(rows, &Rect::height);
    const double max_row_height = m_tree.screen.height / 4;
    const bool has_list_shape = mean_width(rows) >= 80 && width_ratio(rows) <= 3 && consistency >= 2.0 / 3 &&
                                median_gap <= 3.5 * median(heights) && median_gap <= max_row_height &&
                                std::ranges::max(heights) <= max_row_height;
    // Paragraphs, forms and any two elements are evenly spaced too, but are not lists.
    const size_t rows_with_controls = count_rows_with(rows, &EntryCounts::controls);
    const bool are_similar = rows.size() > 2 || (m_counts[rows[0]].entries == m_counts[rows[1]].entries &&
                                                 std::abs(heights[0] - heights[1]) < 1);
    // A page's sections are also evenly spaced, but have little else in common.
    std::map<int, size_t> by_control_count;
    size_t most_common_count = 0;
    for (const int row : rows) {
      most_common_count = std::max(most_common_count, ++by_control_count[m_counts[row].controls]);
    }
    const bool are_sections = m_tree.nodes[container].origin.web && most_common_count * 3 < rows.size() * 2;
    if (has_list_shape && are_similar && !are_sections && rows_with_controls * 3 >= rows.size() * 2 &&
        count_rows_with(rows, &EntryCounts::fields) * 3 < rows.size()) {
      add(container, std::move(rows), consistency, false);
    }
  }

  /// Whether a person would call the rows a list. Bars, button stacks, tags and forms are also found as lists, but
  /// their row numbers are not printed.
  bool looks_like_list(const std::vector<int>& rows, bool declared) const {
    const bool is_stacked =
        std::ranges::adjacent_find(rows, [&](int a, int b) { return share_a_line(frame(a), frame(b)); }) == rows.end();
    const bool is_native_list = declared && !m_tree.nodes[rows[0]].origin.web;
    return is_stacked &&
           (is_native_list || (rows.size() >= 3 && mean_width(rows) >= to_points(m_tree.screen.short_side()) / 2)) &&
           count_rows_with(rows, &EntryCounts::fields) * 3 < rows.size();
  }

  void add(int container, std::vector<int> rows, double consistency, bool declared) {
    List list{.container = container, .declared = declared, .row_height = median(sizes(rows, &Rect::height))};
    std::set<Role> roles;
    for (const int row : rows) {
      roles.insert(m_tree.nodes[row].role);
      list.bounds = list.bounds.unite(frame(row).intersect(m_tree.screen));
    }
    // These are sim-use's weights, so that lists are ranked as that tool ranks them.
    double role_bonus = 1;
    if (roles.size() <= 2) {
      role_bonus = roles.size() == 1 ? 1.5 : 1.2;
    }
    double width_bonus = 1;
    if (const double width = mean_width(rows); width > 80) {
      width_bonus = width > 200 ? 1.3 : 1.1;
    }
    list.score = static_cast<double>(rows.size()) * consistency * role_bonus * width_bonus;
    // A dialog's title, list and buttons are stacked too.
    const bool holds_list = !declared && !m_tree.conventions.is_web_page && std::ranges::any_of(rows, [&](int row) {
      return std::ranges::count(std::span(m_tree.nodes).subspan(row, m_tree.nodes[row].end - row), Role::list,
                                &Node::role) > 0;
    });
    if (holds_list && rows.size() <= 3) {
      return;
    }
    list.prints_row_numbers = looks_like_list(rows, declared);
    list.rows = std::move(rows);
    m_candidates.push_back(std::move(list));
  }

  /// Sorts the candidates by score. One is dropped if it shares a row with a better list, or if at least half of its
  /// rows contain or lie inside the rows of better lists.
  std::vector<List> rank_candidates() {
    std::ranges::stable_sort(m_candidates, {}, [](const List& list) {
      return std::tuple(-list.score, -std::ssize(list.rows), list.bounds.y);
    });
    std::vector<bool> in_row(m_tree.nodes.size());
    std::vector<bool> contains_row(m_tree.nodes.size());
    std::vector<List> kept;
    for (List& list : m_candidates) {
      const auto nested = std::ranges::count_if(list.rows, [&](int row) { return in_row[row] || contains_row[row]; });
      const bool shares_row = std::ranges::any_of(list.rows, [&](int row) { return in_row[row] && contains_row[row]; });
      if (shares_row || nested * 2 >= std::ssize(list.rows)) {
        continue;
      }
      for (const int row : list.rows) {
        std::fill(in_row.begin() + row, in_row.begin() + m_tree.nodes[row].end, true);
        for (int node = row; node >= 0 && !contains_row[node]; node = m_tree.nodes[node].parent) {
          contains_row[node] = true;
        }
      }
      kept.push_back(std::move(list));
    }
    if (m_tree.conventions.is_web_page) {  // Native lists keep the ranks that sim-use gives them.
      std::ranges::stable_partition(kept, &List::prints_row_numbers);
    }
    return kept;
  }

  const Tree& m_tree;
  std::vector<EntryCounts> m_counts;
  std::vector<List> m_candidates;
};

}  // namespace

std::vector<List> find_lists(const Screen& screen) {
  return ListFinder(screen).run();
}

void number_rows(Screen& screen) {
  const std::vector<int> entry_at = screen.entry_indexes();
  for (size_t list = 0; list < screen.lists.size(); ++list) {
    int number = 0;
    for (const int row : screen.lists[list].rows) {
      Entry* first = nullptr;
      for (int node = row; node < screen.tree.nodes[row].end; ++node) {
        Entry* entry =
            entry_at[node] >= 0 && screen.places[node].is_visible() ? &screen.entries[entry_at[node]] : nullptr;
        if (entry != nullptr && entry->row == 0 && (first == nullptr || entry < first)) {
          first = entry;
        }
      }
      if (first == nullptr) {
        continue;
      }
      first->list = static_cast<int>(list) + 1;
      first->row = ++number;
      const Node& node = screen.node(*first);
      if (first->role == Role::button && !is_control(node.role) &&
          node.frame.area() * 2 >= screen.tree.nodes[row].frame.area()) {
        first->role = Role::cell;
      }
    }
  }
}

}  // namespace tapsight
