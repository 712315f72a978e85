#include "screen/order.hpp"

#include <algorithm>
#include <tuple>

namespace tapsight {
namespace {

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
  bool is_web(int node) const { return m_tree.platform == Platform::web || m_tree.nodes[node].origin.web; }

  Band band_of(int node) const {
    const Place& place = m_screen.places[node];
    const Rect& screen = m_tree.screen;
    const bool rides = m_screen.main_scroller >= 0 && m_tree.holds(m_screen.main_scroller, node);
    if (rides || place.sight != Sight::visible || screen.origin() != Point{} ||
        place.visible.height > screen.height / 2) {
      return Band::content;
    }
    const double at = place.visible.centre().y;
    return at < band_height(screen)                    ? Band::top
           : at >= screen.height - band_height(screen) ? Band::bottom
                                                       : Band::content;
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
    std::ranges::stable_sort(nodes, {}, [&](int node) {
      const Rect& box = frame(node);
      const bool by_centre = m_tree.platform == Platform::ios && box.height < m_tree.screen.height / 2;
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
  std::vector<std::vector<int>> m_members;
  std::vector<Entry> m_ordered;
};

}  // namespace

void order_entries(Screen& screen) {
  Orderer(screen).run();
}

}  // namespace tapsight
