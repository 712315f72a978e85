#pragma once

#include <span>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr size_t k_max_row_buttons = 4;

/// The texts below each node, as ranges of one list in tree order.
class TextIndex {
 public:
  template <typename Counts>
  TextIndex(const Tree& tree, Counts counts) : m_tree(tree) {
    for (int i = 0; i < tree.size(); ++i) {
      m_first.push_back(m_nodes.size());
      if (!tree.nodes[i].label.empty() && counts(i)) {
        m_nodes.push_back(i);
      }
    }
    m_first.push_back(m_nodes.size());
  }

  std::span<const int> below(int node) const {
    return std::span(m_nodes).subspan(m_first[node], m_first[m_tree.nodes[node].end] - m_first[node]);
  }

 private:
  const Tree& m_tree;
  std::vector<int> m_nodes;
  std::vector<size_t> m_first;
};

/// What lies in each node's subtree. The screen must outlive it.
struct ScreenIndex {
  explicit ScreenIndex(const Screen& screen);

  std::vector<int> entry_at;  ///< A node's index among the entries, or -1.
  std::vector<int> controls;  ///< How many entries that take a ref.
  TextIndex texts;            ///< All labels, except those that change all the time.
  TextIndex plain_texts;      ///< Those of them that are lines of their own, with no ref.
};

}  // namespace tapsight
