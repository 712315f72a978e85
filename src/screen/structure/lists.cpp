#include "screen/structure/lists.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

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
      if (screen.place(entry).is_clear()) {
        m_counts[entry.node] = {1, is_control(entry.role) ? 1 : 0, entry.role == Role::text_field ? 1 : 0};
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
        take_declared(container, std::move(children));
      } else if (children.size() >= 2) {
        take_equal_heights(container, children);
        take_even_spacing(container, children);
        take_loose_rows(container, children);
      }
    }
    return winners();
  }

 private:
  const Rect& frame(int node) const { return m_tree.nodes[node].frame; }

  bool in_wheel(int node) const {
    const int parent = m_tree.nodes[node].parent;
    return m_tree.nodes[node].wheel || (parent >= 0 && m_tree.nodes[parent].wheel);
  }

  template <typename Measure>
  std::vector<double> measures(const std::vector<int>& rows, Measure measure) const {
    std::vector<double> values;
    std::ranges::transform(rows, std::back_inserter(values), [&](int row) { return std::invoke(measure, frame(row)); });
    return values;
  }

  size_t rows_with(const std::vector<int>& rows, int EntryCounts::*what) const {
    return std::ranges::count_if(rows, [&](int row) { return m_counts[row].*what > 0; });
  }

  /// Pixel dumps are measured as if the screen were a phone's width in points, which the thresholds assume.
  double points(double length) const {
    return m_tree.conventions.in_pixels ? length * 400 / m_tree.screen.short_side() : length;
  }

  void take_declared(int container, std::vector<int> rows) {
    if (rows_with(rows, &EntryCounts::controls) * 2 >= rows.size()) {  // Then the rest are section titles.
      std::erase_if(rows, [&](int row) { return m_counts[row].controls == 0; });
    }
    if (rows.size() >= 2 && median(measures(rows, &Rect::height)) <= m_tree.screen.height / 2) {
      add(container, std::move(rows), 1, true);
    }
  }

  void take_equal_heights(int container, const std::vector<int>& children) {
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
        consider(container, std::move(rows), gaps,
                 [](double gap, double usual) { return std::abs(gap - usual) <= usual * 0.4; });
      }
    }
  }

  void take_even_spacing(int container, const std::vector<int>& children) {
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
        consider(container, std::move(rows), gaps,
                 [&](double gap, double usual) { return points(gap) <= 4 || std::abs(gap - usual) <= usual * 0.5; });
      }
    }
  }

  /// A tree may have no node for a row, and list its parts as siblings. Each row then ends with the same kind of
  /// control, and the next begins with a text at the same x position. That text represents the row.
  void take_loose_rows(int container, const std::vector<int>& children) {
    if (!m_tree.conventions.has_loose_rows || !m_tree.nodes[container].scrollable) {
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
        m_found.back().is_evident = true;
      }
    }
  }

  double width_ratio(const std::vector<int>& rows) const {
    const auto [narrowest, widest] = std::ranges::minmax(measures(rows, &Rect::width));
    return widest / std::max(narrowest, 1.0);
  }

  double mean_width(const std::vector<int>& rows) const {
    double total = 0;
    for (const int row : rows) {
      total += frame(row).width;
    }
    return points(total / static_cast<double>(rows.size()));
  }

  template <typename Agrees>
  void consider(int container, std::vector<int> rows, const std::vector<double>& gaps, Agrees agrees) {
    const double usual = median(gaps);
    const auto agreeing = std::ranges::count_if(gaps, [&](double gap) { return agrees(gap, usual); });
    const double consistency = static_cast<double>(agreeing) / static_cast<double>(gaps.size());
    const std::vector<double> heights = measures(rows, &Rect::height);
    const double quarter = m_tree.screen.height / 4;
    const bool shaped = mean_width(rows) >= 80 && width_ratio(rows) <= 3 && consistency >= 2.0 / 3 &&
                        usual <= 3.5 * median(heights) && usual <= quarter && std::ranges::max(heights) <= quarter;
    // Paragraphs, forms and any two elements are evenly spaced too, but are not lists.
    const size_t touchable = rows_with(rows, &EntryCounts::controls);
    const bool alike = rows.size() > 2 || (m_counts[rows[0]].entries == m_counts[rows[1]].entries &&
                                           std::abs(heights[0] - heights[1]) < 1);
    // A page's sections are also evenly spaced, but have little else in common.
    std::map<int, size_t> by_size;
    size_t commonest = 0;
    for (const int row : rows) {
      commonest = std::max(commonest, ++by_size[m_counts[row].controls]);
    }
    const bool sections = m_tree.nodes[container].origin.web && commonest * 3 < rows.size() * 2;
    if (shaped && alike && !sections && touchable * 3 >= rows.size() * 2 &&
        rows_with(rows, &EntryCounts::fields) * 3 < rows.size()) {
      add(container, std::move(rows), consistency, false);
    }
  }

  /// Bars, button stacks, tags and forms are evenly spaced too, and a page may declare them as lists.
  bool is_evident(const std::vector<int>& rows, bool declared) const {
    const bool is_stacked =
        std::ranges::adjacent_find(rows, [&](int a, int b) { return share_a_line(frame(a), frame(b)); }) == rows.end();
    const bool is_native_list = declared && !m_tree.nodes[rows[0]].origin.web;
    return is_stacked &&
           (is_native_list || (rows.size() >= 3 && mean_width(rows) >= points(m_tree.screen.short_side()) / 2)) &&
           rows_with(rows, &EntryCounts::fields) * 3 < rows.size();
  }

  void add(int container, std::vector<int> rows, double consistency, bool declared) {
    List list{.container = container, .declared = declared, .row_height = median(measures(rows, &Rect::height))};
    std::set<Role> roles;
    for (const int row : rows) {
      roles.insert(m_tree.nodes[row].role);
      list.bounds = list.bounds.unite(frame(row).intersect(m_tree.screen));
    }
    const double role_bonus = roles.size() == 1 ? 1.5 : roles.size() == 2 ? 1.2 : 1;
    const double width = mean_width(rows);
    const double width_bonus = width > 200 ? 1.3 : width > 80 ? 1.1 : 1;
    list.score = static_cast<double>(rows.size()) * consistency * role_bonus * width_bonus;
    list.is_evident = is_evident(rows, declared);
    list.rows = std::move(rows);
    m_found.push_back(std::move(list));
  }

  /// Ranks the candidates, and drops each one that repeats a better one or lies mostly within or around its rows.
  std::vector<List> winners() {
    std::ranges::stable_sort(
        m_found, {}, [](const List& list) { return std::tuple(-list.score, -std::ssize(list.rows), list.bounds.y); });
    std::vector<bool> in_row(m_tree.nodes.size());
    std::vector<bool> around_row(m_tree.nodes.size());
    std::vector<List> kept;
    for (List& list : m_found) {
      const auto nested = std::ranges::count_if(list.rows, [&](int row) { return in_row[row] || around_row[row]; });
      const bool shares_row = std::ranges::any_of(list.rows, [&](int row) { return in_row[row] && around_row[row]; });
      if (shares_row || nested * 2 >= std::ssize(list.rows)) {
        continue;
      }
      for (const int row : list.rows) {
        std::fill(in_row.begin() + row, in_row.begin() + m_tree.nodes[row].end, true);
        for (int node = row; node >= 0 && !around_row[node]; node = m_tree.nodes[node].parent) {
          around_row[node] = true;
        }
      }
      kept.push_back(std::move(list));
    }
    if (m_tree.conventions.is_document) {  // A phone's lists keep the ranks that sim-use gives them.
      std::ranges::stable_partition(kept, &List::is_evident);
    }
    return kept;
  }

  const Tree& m_tree;
  std::vector<EntryCounts> m_counts;
  std::vector<List> m_found;
};

}  // namespace

std::vector<List> find_lists(const Screen& screen) {
  return ListFinder(screen).run();
}

void number_rows(Screen& screen) {
  std::vector<Entry*> entry_at(screen.tree.nodes.size());
  for (Entry& entry : screen.entries) {
    entry_at[entry.node] = screen.visible(entry) ? &entry : nullptr;
  }
  for (size_t list = 0; list < screen.lists.size(); ++list) {
    int number = 0;
    for (const int row : screen.lists[list].rows) {
      Entry* first = nullptr;
      for (int node = row; node < screen.tree.nodes[row].end; ++node) {
        Entry* entry = entry_at[node];
        first = entry != nullptr && entry->row == 0 && (first == nullptr || entry < first) ? entry : first;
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
