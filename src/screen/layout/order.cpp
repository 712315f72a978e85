#include "screen/layout/order.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <unordered_map>

#include "base/text.hpp"
#include "screen/layout/reading_order.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_flat_card_lines = 3;

class EntrySorter {
 public:
  explicit EntrySorter(Screen& screen)
      : m_screen(screen),
        m_tree(screen.tree),
        m_entry_at(screen.entry_indexes()),
        m_is_unit(m_tree.nodes.size()),
        m_is_indivisible(m_tree.nodes.size()),
        m_in_content_band(m_tree.nodes.size()),
        m_child_units(m_tree.nodes.size()) {}

  void run() {
    for (const Entry& entry : m_screen.entries) {
      m_is_unit[entry.node] = true;
      m_is_indivisible[entry.node] = is_control(entry.role) || m_tree.nodes[entry.node].role == Role::text ||
                                     entry.role == Role::dialog || entry.more.any();
    }
    for (const List& list : m_screen.lists) {
      std::ranges::for_each(list.rows, [&](int row) { keep_together(row); });
    }
    mark_columns();
    mark_content_band();
    std::vector<int> outermost;
    std::vector<int> unit_around(m_tree.nodes.size(), -1);
    std::vector<int> band_node(m_tree.nodes.size(), -1);  // The outermost indivisible ancestor, which decides the band.
    for (int i = 0; i < m_tree.size(); ++i) {
      if (const int parent = m_tree.nodes[i].parent; parent >= 0) {
        unit_around[i] = m_is_indivisible[parent] || is_web(parent) ? parent : unit_around[parent];
        band_node[i] = band_node[parent];
      }
      if (band_node[i] < 0 && m_is_indivisible[i]) {
        band_node[i] = i;
      }
      if (m_is_unit[i] || is_web(i)) {
        std::vector<int>& siblings = unit_around[i] < 0 ? outermost : m_child_units[unit_around[i]];
        siblings.push_back(i);
      }
    }
    for (Entry& entry : m_screen.entries) {
      entry.band = band_of(band_node[entry.node] < 0 ? entry.node : band_node[entry.node]);
    }
    append_sorted(outermost);
    interleave_paired_columns();
    keep_bands_in_order();
    std::ranges::stable_sort(m_ordered, {}, &Entry::band);
    m_screen.entries = std::move(m_ordered);
  }

 private:
  bool is_web(int node) const { return m_tree.conventions.is_web_page || m_tree.nodes[node].origin.web; }

  void keep_together(int node) {
    m_is_unit[node] = true;
    m_is_indivisible[node] = true;
  }

  /// A column of lines beside something else, such as a card, is read to its end before its neighbour.
  void mark_columns() {
    // A subtree has several lines if one of its entries starts below the end of another.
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
          keep_together(column);
        }
      }
    }
  }

  /// A list that reaches into the Content band belongs to that band entirely, whether it scrolls or not.
  void mark_content_band() {
    const Rect middle = m_tree.screen.intersect(
        {0, band_height(m_tree.screen), m_tree.screen.width, m_tree.screen.height - 2 * band_height(m_tree.screen)});
    for (const List& list : m_screen.lists) {
      const auto in_middle = [&](int row) { return middle.contains(m_tree.nodes[row].frame.centre()); };
      if (std::ranges::any_of(list.rows, in_middle)) {
        std::ranges::for_each(list.rows, [&](int row) { m_in_content_band[row] = true; });
      }
    }
    for (int i = 0; i < m_tree.size(); ++i) {
      const Node& node = m_tree.nodes[i];
      const bool list = node.role == Role::list || (node.role == Role::scroll && m_tree.conventions.omits_offscreen &&
                                                    m_tree.conventions.has_flat_rows);
      const bool tall_list = list && !is_web(i) && node.frame.height > m_tree.screen.height / 2;
      m_in_content_band[i] = m_in_content_band[i] || tall_list || i == m_screen.main_scroller ||
                             (node.parent >= 0 && m_in_content_band[node.parent]);
    }
  }

  Band band_of(int node) const {
    const Place& place = m_screen.places[node];
    const Rect& screen = m_tree.screen;
    if (m_in_content_band[node] || !place.is_visible() || screen.origin() != Point{} ||
        place.visible.height > screen.height / 2) {
      return Band::content;
    }
    const double y = place.visible.centre().y;
    if (y < band_height(screen)) {
      return Band::top;
    }
    return y >= screen.height - band_height(screen) ? Band::bottom : Band::content;
  }

  /// A page may list a column of amounts, and then the column of their captions. Each pair is read together.
  void interleave_paired_columns() {
    const auto frame = [&](size_t index) -> const Rect& { return m_screen.node(m_ordered[index]).frame; };
    const auto is_text = [&](size_t index) { return index < m_ordered.size() && m_ordered[index].role == Role::text; };
    const auto is_amount = [](const Entry& entry) { return alphanumerics(without_digits(entry.label)).empty(); };
    for (size_t first = 0, count = 1; first < m_ordered.size(); first += count) {
      for (count = 1; is_text(first) && is_text(first + count) && frame(first + count).y > frame(first + count - 1).y &&
                      m_screen.node(m_ordered[first + count]).parent == m_screen.node(m_ordered[first]).parent;) {
        ++count;
      }
      bool are_pairs = count >= 3;
      for (size_t index = first; are_pairs && index < first + count; ++index) {
        are_pairs = is_text(index + count) && side_by_side(frame(index), frame(index + count)) &&
                    std::abs(frame(index).y - frame(index + count).y) < 3 &&
                    is_amount(m_ordered[index]) != is_amount(m_ordered[index + count]);
      }
      if (are_pairs) {
        const auto both = std::span(m_ordered).subspan(first, 2 * count);
        const std::vector<Entry> columns(both.begin(), both.end());
        for (size_t i = 0; i < both.size(); ++i) {
          both[i] = columns[i / 2 + i % 2 * count];
        }
        count *= 2;
      }
    }
  }

  /// Sorting by band must not reorder the main content or split a block of lines. So an entry stays in the Top or
  /// Bottom band only if it is at that end of the reading order, or in a floating bar. Others move to the Content band.
  void keep_bands_in_order() {
    std::vector<Entry*> in_flow;
    for (Entry& entry : m_ordered) {
      const bool is_background = m_screen.place(entry).visible.height > m_tree.screen.height / 2;
      if (m_screen.visible(entry) && !is_floating(entry.node) && !is_background) {
        in_flow.push_back(&entry);
      }
    }
    if (in_flow.empty()) {
      return;
    }
    const auto shrink_band = [&](const auto& first, const auto& last, Band band) {
      auto edge = std::find_if(first, last, [&](const Entry* entry) { return entry->band != band; });
      while (edge != first && edge != last &&
             belong_together(**std::prev(edge), **edge, *in_flow.front(), *in_flow.back())) {
        --edge;
      }
      std::for_each(edge, last, [&](Entry* entry) { entry->band = entry->band == band ? Band::content : entry->band; });
    };
    shrink_band(in_flow.begin(), in_flow.end(), Band::top);
    shrink_band(in_flow.rbegin(), in_flow.rend(), Band::bottom);
  }

  bool is_floating(int node) const {
    const bool is_beside_scroller = m_screen.main_scroller >= 0 && !m_tree.contains(m_screen.main_scroller, node);
    const int bar = m_tree.closest(node, [&](int i) { return m_tree.nodes[i].occludes; });
    return is_beside_scroller || (bar >= 0 && m_tree.nodes[bar].frame.height < m_tree.screen.height / 3);
  }

  /// Two adjacent entries belong together if they share a line. On a web page they also do if `a` is the heading of
  /// `b`, or if they have a common ancestor that does not contain all the entries from `first` to `last`.
  bool belong_together(const Entry& a, const Entry& b, const Entry& first, const Entry& last) const {
    const Rect& a_frame = m_screen.node(a).frame;
    const Rect& b_frame = m_screen.node(b).frame;
    const bool on_one_line =
        share_a_line(a_frame, b_frame) && std::max(a_frame.height, b_frame.height) < band_height(m_tree.screen);
    const int block = m_tree.closest(a.node, [&](int i) { return m_tree.contains(i, b.node); });
    const bool in_one_block = block >= 0 && !(m_tree.contains(block, first.node) && m_tree.contains(block, last.node));
    const bool is_heading_of_b = a.role == Role::heading && &a != &first && a.node < b.node;
    return on_one_line || (is_web(a.node) && (is_heading_of_b || in_one_block));
  }

  /// Finds side-by-side cards that have no nodes of their own, but whose texts are listed card by card. Returns the
  /// card's frame for each such text.
  std::unordered_map<int, Rect> find_flat_cards(const std::vector<int>& nodes) const {
    const auto frame = [&](size_t index) -> const Rect& { return m_tree.nodes[nodes[index]].frame; };
    std::unordered_map<int, Rect> card_frames;
    for (size_t first = 0; first < nodes.size(); ++first) {
      for (size_t count = 2; count <= k_max_flat_card_lines && first + 2 * count <= nodes.size(); ++count) {
        bool fits = true;
        std::array<Rect, 2> pair;
        for (size_t i = first; fits && i < first + count; ++i) {
          fits = std::abs(frame(i).y - frame(i + count).y) < 2 && (i == first || frame(i).y > frame(i - 1).y);
          pair = {pair[0].unite(frame(i)), pair[1].unite(frame(i + count))};
        }
        for (size_t i = 0; fits && side_by_side(pair[0], pair[1]) && i < 2 * count; ++i) {
          card_frames[nodes[first + i]] = pair.at(i / count);
        }
      }
    }
    return card_frames;
  }

  void sort(std::vector<int>& nodes) const {
    const auto frame = [&](int node) -> const Rect& { return m_tree.nodes[node].frame; };
    const auto is_out_of_order = [&](int first, int second) {
      return !frame(second).empty() && frame(second).bottom() <= frame(first).y;
    };
    if (std::ranges::all_of(nodes, [&](int node) { return is_web(node); }) &&
        std::ranges::adjacent_find(nodes, is_out_of_order) == nodes.end()) {
      return;
    }
    std::unordered_map<int, Rect> sort_boxes = find_flat_cards(nodes);
    // The parts of a row that has no node are centred on one line, whatever their heights.
    const bool aligns_flat_rows = m_tree.conventions.has_flat_rows && !m_tree.conventions.orders_by_centre;
    for (size_t i = 1; aligns_flat_rows && i < nodes.size(); ++i) {
      const Rect& left = frame(nodes[i - 1]);
      Rect box = frame(nodes[i]);
      if (side_by_side(left, box) && std::abs(left.centre().y - box.centre().y) < 2) {
        box.y = sort_boxes.contains(nodes[i - 1]) ? sort_boxes[nodes[i - 1]].y : left.y;
        sort_boxes.emplace(nodes[i], box);
      }
    }
    std::vector<PlacedNode> placed;
    for (const int node : nodes) {
      const auto box = sort_boxes.find(node);
      placed.push_back({node, box == sort_boxes.end() ? frame(node) : box->second});
    }
    std::ranges::stable_sort(placed, {}, [&](const PlacedNode& item) {
      const Rect& box = item.box;
      const bool by_centre = m_tree.conventions.orders_by_centre && box.height < m_tree.screen.height / 2;
      const double start = m_screen.right_to_left ? -box.right() : box.x;
      return std::tuple(box.empty(), rounded(by_centre ? box.centre().y : box.y), rounded(start));
    });
    const auto first_empty = std::ranges::find_if(placed, [](const PlacedNode& item) { return item.box.empty(); });
    arrange_for_reading({placed.begin(), first_empty}, m_screen.right_to_left);
    std::ranges::transform(placed, nodes.begin(), &PlacedNode::node);
  }

  void append_sorted(std::vector<int>& nodes) {
    sort(nodes);
    for (const int node : nodes) {
      if (m_entry_at[node] >= 0) {
        m_ordered.push_back(std::move(m_screen.entries[m_entry_at[node]]));
      }
      append_sorted(m_child_units[node]);
    }
  }

  Screen& m_screen;
  const Tree& m_tree;
  std::vector<int> m_entry_at;
  std::vector<bool> m_is_unit;         ///< The nodes that are sorted: entries, rows and columns.
  std::vector<bool> m_is_indivisible;  ///< The units whose descendants stay together, in one band.
  std::vector<bool> m_in_content_band;
  std::vector<std::vector<int>> m_child_units;  ///< For each unit, the units directly inside it.
  std::vector<Entry> m_ordered;
};

}  // namespace

void order_entries(Screen& screen) {
  int left_to_right_majority = 0;
  for (const Entry& entry : screen.entries) {
    left_to_right_majority += screen.visible(entry) ? std::clamp(direction_balance(entry.label), -1, 1) : 0;
  }
  screen.right_to_left = left_to_right_majority < 0;
  EntrySorter(screen).run();
}

}  // namespace tapsight
