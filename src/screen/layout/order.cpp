#include "screen/layout/order.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <unordered_map>

#include "base/text.hpp"
#include "screen/layout/reading_order.hpp"

namespace tapsight {
namespace {

constexpr size_t k_tallest_loose_column = 3;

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
      whole[entry.node] = is_control(entry.role) || m_tree.nodes[entry.node].role == Role::text ||
                          entry.role == Role::dialog || entry.more.any();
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
    pair_columns();
    keep_flow_in_content();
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

  /// A page may list a column of amounts, and then the column of their captions. Each pair is read together.
  void pair_columns() {
    const auto frame = [&](size_t at) -> const Rect& { return m_screen.node(m_ordered[at]).frame; };
    const auto is_text = [&](size_t at) { return at < m_ordered.size() && m_ordered[at].role == Role::text; };
    const auto is_amount = [](const Entry& entry) { return alphanumerics(without_digits(entry.label)).empty(); };
    for (size_t first = 0, height = 1; first < m_ordered.size(); first += height) {
      for (height = 1; is_text(first) && is_text(first + height) &&
                       frame(first + height).y > frame(first + height - 1).y &&
                       m_screen.node(m_ordered[first + height]).parent == m_screen.node(m_ordered[first]).parent;) {
        ++height;
      }
      bool are_pairs = height >= 3;
      for (size_t at = first; are_pairs && at < first + height; ++at) {
        are_pairs = is_text(at + height) && side_by_side(frame(at), frame(at + height)) &&
                    std::abs(frame(at).y - frame(at + height).y) < 3 &&
                    is_amount(m_ordered[at]) != is_amount(m_ordered[at + height]);
      }
      if (are_pairs) {
        const auto both = std::span(m_ordered).subspan(first, 2 * height);
        const std::vector<Entry> columns(both.begin(), both.end());
        for (size_t i = 0; i < both.size(); ++i) {
          both[i] = columns[i / 2 + i % 2 * height];
        }
        height *= 2;
      }
    }
  }

  /// Bands must not reorder what flows down the screen, nor part a block's lines. Only a bar that floats may move.
  void keep_flow_in_content() {
    std::vector<Entry*> flow;
    for (Entry& entry : m_ordered) {
      const bool is_background = m_screen.place(entry).visible.height > m_tree.screen.height / 2;
      if (m_screen.visible(entry) && !floats(entry.node) && !is_background) {
        flow.push_back(&entry);
      }
    }
    if (flow.empty()) {
      return;
    }
    const auto settle_edge = [&](const auto& first, const auto& last, Band band) {
      auto edge = std::find_if(first, last, [&](const Entry* entry) { return entry->band != band; });
      while (edge != first && edge != last && are_one_block(**std::prev(edge), **edge, *flow.front(), *flow.back())) {
        --edge;
      }
      std::for_each(edge, last, [&](Entry* entry) { entry->band = entry->band == band ? Band::content : entry->band; });
    };
    settle_edge(flow.begin(), flow.end(), Band::top);
    settle_edge(flow.rbegin(), flow.rend(), Band::bottom);
  }

  bool floats(int node) const {
    const bool is_beside_scroller = m_screen.main_scroller >= 0 && !m_tree.holds(m_screen.main_scroller, node);
    while (node >= 0 && !m_tree.nodes[node].solid) {
      node = m_tree.nodes[node].parent;
    }
    return is_beside_scroller || (node >= 0 && m_tree.nodes[node].frame.height < m_tree.screen.height / 3);
  }

  /// Whether two neighbours share a line, or a part of a page that is less than all from `first` to `last`.
  bool are_one_block(const Entry& a, const Entry& b, const Entry& first, const Entry& last) const {
    if (share_a_line(m_screen.node(a).frame, m_screen.node(b).frame) &&
        m_screen.node(a).frame.height < band_height(m_tree.screen) &&
        m_screen.node(b).frame.height < band_height(m_tree.screen)) {
      return true;
    }
    int block = a.node;
    while (block >= 0 && !m_tree.holds(block, b.node)) {
      block = m_tree.nodes[block].parent;
    }
    const bool heads = a.role == Role::heading && &a != &first && a.node < b.node;
    return is_web(a.node) &&
           (heads || (block >= 0 && !(m_tree.holds(block, first.node) && m_tree.holds(block, last.node))));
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
    std::vector<PlacedNode> placed;
    for (const int node : nodes) {
      const auto column = columns.find(node);
      placed.push_back({node, column == columns.end() ? frame(node) : column->second});
    }
    std::ranges::stable_sort(placed, {}, [&](const PlacedNode& one) {
      const Rect& box = one.box;
      const bool by_centre = m_tree.conventions.orders_by_centre && box.height < m_tree.screen.height / 2;
      return std::tuple(box.empty(), rounded(by_centre ? box.centre().y : box.y),
                        rounded(m_screen.right_to_left ? -box.right() : box.x));
    });
    const auto first_empty = std::ranges::find_if(placed, [](const PlacedNode& one) { return one.box.empty(); });
    arrange_for_reading({placed.begin(), first_empty}, m_screen.right_to_left);
    std::ranges::transform(placed, nodes.begin(), &PlacedNode::node);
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
  int balance = 0;
  for (const Entry& entry : screen.entries) {
    balance += screen.visible(entry) ? std::clamp(direction_balance(entry.label), -1, 1) : 0;
  }
  screen.right_to_left = balance < 0;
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
