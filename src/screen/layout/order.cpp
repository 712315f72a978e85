#include "screen/layout/order.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <unordered_map>

namespace tapsight {
namespace {

constexpr size_t k_tallest_loose_column = 3;

bool side_by_side(const Rect& a, const Rect& b) {
  return !a.empty() && !b.empty() && a.y < b.bottom() && b.y < a.bottom() &&
         (a.right() <= b.x + 1 || b.right() <= a.x + 1);
}

class Orderer {
 public:
  explicit Orderer(Screen& screen)
      : m_screen(screen), m_tree(screen.tree), m_entry_at(m_tree.nodes.size(), -1), m_members(m_tree.nodes.size()) {}

  void run() {
    std::vector<bool> unit(m_tree.nodes.size());
    std::vector<bool> whole(m_tree.nodes.size());  // Units that no band boundary may split.
    for (size_t i = 0; i < m_screen.entries.size(); ++i) {
      const Entry& entry = m_screen.entries[i];
      m_entry_at[entry.node] = static_cast<int>(i);
      unit[entry.node] = true;
      whole[entry.node] = is_control(entry.role) || entry.role == Role::dialog || entry.more.any();
    }
    for (const List& list : m_screen.lists) {
      for (const int row : list.rows) {
        unit[row] = true;
        whole[row] = true;
      }
    }
    mark_columns(unit, whole);
    mark_content();
    std::vector<int> outermost;
    std::vector<int> unit_around(m_tree.nodes.size(), -1);
    std::vector<int> band_node(m_tree.nodes.size(), -1);
    for (int i = 0; i < m_tree.size(); ++i) {
      if (const int parent = m_tree.nodes[i].parent; parent >= 0) {
        unit_around[i] = whole[parent] || is_web(parent) ? parent : unit_around[parent];
        band_node[i] = band_node[parent];
      }
      band_node[i] = band_node[i] < 0 && whole[i] ? i : band_node[i];
      if (unit[i] || is_web(i)) {
        (unit_around[i] < 0 ? outermost : m_members[unit_around[i]]).push_back(i);
      }
    }
    for (Entry& entry : m_screen.entries) {
      entry.band = band_of(band_node[entry.node] < 0 ? entry.node : band_node[entry.node]);
    }
    emit(outermost);
    std::ranges::stable_sort(m_ordered, {}, &Entry::band);
    m_screen.entries = std::move(m_ordered);
  }

 private:
  bool is_web(int node) const { return m_tree.conventions.is_document || m_tree.nodes[node].origin.web; }

  /// A column of lines beside something else, such as a card, is read to its end before its neighbour.
  void mark_columns(std::vector<bool>& unit, std::vector<bool>& whole) const {
    struct Lines {
      double highest_bottom = 1e9;
      double lowest_top = -1e9;
    };
    std::vector<Lines> lines(m_tree.nodes.size());
    for (int i = m_tree.size() - 1; i >= 0; --i) {
      const Node& node = m_tree.nodes[i];
      if (m_entry_at[i] >= 0 && !node.frame.empty()) {
        lines[i] = {node.frame.bottom(), node.frame.y};
      }
      if (node.parent >= 0) {
        Lines& total = lines[node.parent];
        total = {std::min(total.highest_bottom, lines[i].highest_bottom),
                 std::max(total.lowest_top, lines[i].lowest_top)};
      }
    }
    for (int left = 0; left < m_tree.size(); ++left) {
      const int right = m_tree.nodes[left].end;
      if (right >= m_tree.size() || m_tree.nodes[right].parent != m_tree.nodes[left].parent || is_web(left) ||
          !side_by_side(m_tree.nodes[left].frame, m_tree.nodes[right].frame) || lines[left].lowest_top < 0 ||
          lines[right].lowest_top < 0) {
        continue;
      }
      for (const int column : {left, right}) {
        if (lines[column].lowest_top >= lines[column].highest_bottom - 1) {
          unit[column] = true;
          whole[column] = true;
        }
      }
    }
  }

  /// A list that reaches into the Content band belongs to that band entirely, whether it scrolls or not.
  void mark_content() {
    const Rect middle = m_tree.screen.intersect(
        {0, band_height(m_tree.screen), m_tree.screen.width, m_tree.screen.height - 2 * band_height(m_tree.screen)});
    m_is_content.resize(m_tree.nodes.size());
    for (const List& list : m_screen.lists) {
      const auto in_middle = [&](int row) { return middle.contains(m_tree.nodes[row].frame.centre()); };
      if (std::ranges::any_of(list.rows, in_middle)) {
        std::ranges::for_each(list.rows, [&](int row) { m_is_content[row] = true; });
      }
    }
    for (int i = 0; i < m_tree.size(); ++i) {
      const Node& node = m_tree.nodes[i];
      const bool list = node.role == Role::list || (node.role == Role::scroll && m_tree.conventions.omits_offscreen &&
                                                    m_tree.conventions.has_loose_rows);
      const bool tall_list = list && !is_web(i) && node.frame.height > m_tree.screen.height / 2;
      m_is_content[i] = m_is_content[i] || tall_list || i == m_screen.main_scroller ||
                        (node.parent >= 0 && m_is_content[node.parent]);
    }
  }

  Band band_of(int node) const {
    const Place& place = m_screen.places[node];
    const Rect& screen = m_tree.screen;
    if (m_is_content[node] || place.sight != Sight::visible || screen.origin() != Point{} ||
        place.visible.height > screen.height / 2) {
      return Band::content;
    }
    const double at = place.visible.centre().y;
    return at < band_height(screen)                    ? Band::top
           : at >= screen.height - band_height(screen) ? Band::bottom
                                                       : Band::content;
  }

  /// When a toolkit has flattened its cards, their texts still come card by card. Maps each text to its card's frame.
  std::unordered_map<int, Rect> loose_columns(const std::vector<int>& nodes) const {
    const auto frame = [&](size_t at) -> const Rect& { return m_tree.nodes[nodes[at]].frame; };
    std::unordered_map<int, Rect> columns;
    for (size_t first = 0; first < nodes.size(); ++first) {
      for (size_t height = 2; height <= k_tallest_loose_column && first + 2 * height <= nodes.size(); ++height) {
        bool fits = true;
        std::array<Rect, 2> pair;
        for (size_t at = first; fits && at < first + height; ++at) {
          fits = std::abs(frame(at).y - frame(at + height).y) < 2 && (at == first || frame(at).y > frame(at - 1).y);
          pair = {pair[0].unite(frame(at)), pair[1].unite(frame(at + height))};
        }
        for (size_t at = 0; fits && side_by_side(pair[0], pair[1]) && at < 2 * height; ++at) {
          columns[nodes[first + at]] = pair.at(at / height);
        }
      }
    }
    return columns;
  }

  void sort(std::vector<int>& nodes) const {
    const auto frame = [&](int node) -> const Rect& { return m_tree.nodes[node].frame; };
    const auto misplaced = [&](int first, int second) {
      return !frame(second).empty() && frame(second).bottom() <= frame(first).y;
    };
    if (std::ranges::all_of(nodes, [&](int node) { return is_web(node); }) &&
        std::ranges::adjacent_find(nodes, misplaced) == nodes.end()) {
      return;
    }
    std::unordered_map<int, Rect> columns = loose_columns(nodes);
    // The parts of a row that has no node are centred on one line, whatever their heights.
    for (size_t i = 1; m_tree.conventions.has_loose_rows && !m_tree.conventions.orders_by_centre && i < nodes.size();
         ++i) {
      const Rect& left = frame(nodes[i - 1]);
      Rect box = frame(nodes[i]);
      if (side_by_side(left, box) && std::abs(left.centre().y - box.centre().y) < 2) {
        box.y = columns.contains(nodes[i - 1]) ? columns[nodes[i - 1]].y : left.y;
        columns.emplace(nodes[i], box);
      }
    }
    std::ranges::stable_sort(nodes, {}, [&](int node) {
      const auto column = columns.find(node);
      const Rect& box = column == columns.end() ? frame(node) : column->second;
      const bool by_centre = m_tree.conventions.orders_by_centre && box.height < m_tree.screen.height / 2;
      return std::tuple(box.empty(), rounded(by_centre ? box.centre().y : box.y), rounded(box.x));
    });
  }

  void emit(std::vector<int>& nodes) {
    sort(nodes);
    for (const int node : nodes) {
      if (m_entry_at[node] >= 0) {
        m_ordered.push_back(std::move(m_screen.entries[m_entry_at[node]]));
      }
      emit(m_members[node]);
    }
  }

  Screen& m_screen;
  const Tree& m_tree;
  std::vector<int> m_entry_at;
  std::vector<bool> m_is_content;
  std::vector<std::vector<int>> m_members;
  std::vector<Entry> m_ordered;
};

}  // namespace

void order_entries(Screen& screen) {
  Orderer(screen).run();
}

bool outranks_as_title(const Tree& tree, const Node& later, const Node& earlier) {
  return !tree.conventions.is_document && later.frame.bottom() <= earlier.frame.y;
}

bool may_be_title(const Tree& tree, const Node& node, Role role) {
  const double band = band_height(tree.screen);
  const double middle = node.frame.centre().y;
  return middle >= (tree.conventions.has_status_bar ? band / 3 : 0) && middle < band &&
         (!tree.conventions.is_document || role == Role::heading);
}

}  // namespace tapsight
