#include "screen/layout/screen_index.hpp"

namespace tapsight {

ScreenIndex::ScreenIndex(const Screen& screen)
    : entry_at(screen.entry_indexes()),
      controls(screen.tree.nodes.size()),
      texts(screen.tree,
            [&](int node) { return !screen.places[node].is_hidden() && !screen.tree.nodes[node].ticking; }),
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
