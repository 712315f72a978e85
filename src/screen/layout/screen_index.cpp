#include "screen/layout/screen_index.hpp"

namespace tapsight {
namespace {

std::vector<int> entry_indexes(const Screen& screen) {
  std::vector<int> at(screen.tree.nodes.size(), -1);
  for (size_t i = 0; i < screen.entries.size(); ++i) {
    at[screen.entries[i].node] = static_cast<int>(i);
  }
  return at;
}

}  // namespace

ScreenIndex::ScreenIndex(const Screen& screen)
    : entry_at(entry_indexes(screen)),
      controls(screen.tree.nodes.size()),
      texts(screen.tree,
            [&](int node) { return screen.places[node].sight != Sight::hidden && !screen.tree.nodes[node].ticking; }),
      plain_texts(screen.tree, [&](int node) {
        return entry_at[node] >= 0 && !screen.entries[entry_at[node]].takes_ref() && !screen.tree.nodes[node].ticking;
      }) {
  for (int i = screen.tree.size() - 1; i >= 0; --i) {
    controls[i] += entry_at[i] >= 0 && screen.entries[entry_at[i]].takes_ref() ? 1 : 0;
    if (const int parent = screen.tree.nodes[i].parent; parent >= 0) {
      controls[parent] += controls[i];
    }
  }
}

}  // namespace tapsight
