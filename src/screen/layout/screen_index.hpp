#pragma once

#include <span>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr size_t k_max_row_buttons = 4;

/// Finds the labelled nodes of any subtree in constant time. Only nodes that pass the filter are indexed.
class TextIndex {
 public:
  template <typename Filter>
  TextIndex(const Tree& tree, Filter filter) : m_tree(tree) {
    for (int i = 0; i < tree.size(); ++i) {
      m_first.push_back(m_nodes.size());
      if (!tree.nodes[i].label.empty() && filter(i)) {
        m_nodes.push_back(i);
      }
    }
    m_first.push_back(m_nodes.size());
  }

  std::span<const int> within(int node) const {
    return std::span(m_nodes).subspan(m_first[node], m_first[m_tree.nodes[node].end] - m_first[node]);
  }

 private:
  const Tree& m_tree;
  std::vector<int> m_nodes;
  std::vector<size_t> m_first;
};

/// Lookups by node. The screen must outlive the index.
struct ScreenIndex {
  explicit ScreenIndex(const Screen& screen);

  std::vector<int> entry_at;  ///< A node's index among the entries, or -1.
  std::vector<int> controls;  ///< How many entries in a node's subtree take a ref.
  TextIndex texts;            ///< All labels that are not ticking.
  TextIndex plain_texts;      ///< The labels in `texts` that have their own entry and take no ref.
};

}  // namespace tapsight
