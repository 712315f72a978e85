#include "engine/recover/tree_change.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "engine/recover/merge.hpp"
#include "screen/identity/fingerprint.hpp"

namespace tapsight {
namespace {

/// Takes out of both lists the landmarks that have moved by exactly `shift`.
void remove_matching(std::vector<Landmark>& before, std::vector<Landmark>& now, Point shift) {
  std::erase_if(before, [&](const Landmark& old) {
    const auto same = std::ranges::find_if(now, [&](const Landmark& one) {
      return one.hash == old.hash && frames_agree(one.frame, old.frame.moved(shift));
    });
    const bool found = same != now.end();
    if (found) {
      now.erase(same);
    }
    return found;
  });
}

/// Finds the most common shift among the named landmarks in a scroller, ignoring duplicates.
void find_scroll(const std::vector<Landmark>& before, const std::vector<Landmark>& now, TreeChange& change) {
  std::map<std::pair<int, int>, int> votes;
  int max_votes = 0;
  for (const Landmark& old : before) {
    if (!old.named || old.scroller.empty() || std::ranges::count(before, old.hash, &Landmark::hash) != 1 ||
        std::ranges::count(now, old.hash, &Landmark::hash) != 1) {
      continue;
    }
    const Landmark& same = *std::ranges::find(now, old.hash, &Landmark::hash);
    const Point shift = same.frame.origin() - old.frame.origin();
    if (frames_agree(same.frame, old.frame.moved(shift))) {
      if (const int count = ++votes[{rounded(shift.x), rounded(shift.y)}]; count > max_votes) {
        max_votes = count;
        change.scroller = old.scroller;
        change.shift = shift;
      }
    }
  }
}

}  // namespace

std::vector<Landmark> landmarks_of(const Tree& tree, const std::vector<Place>& places) {
  std::vector<Landmark> landmarks;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    if (const int scroller = places[i].scroller; places[i].is_visible()) {
      const std::string& label = node.parent < 0 ? tree.app : node.label;
      landmarks.push_back({hash_of(hash_text(label), hash_text(node.value), node.role, node.checked, node.selected),
                           node.frame, scroller < 0 ? Rect{} : tree.nodes[scroller].frame, !node.label.empty()});
    }
  }
  return landmarks;
}

TreeChange tree_change_between(std::vector<Landmark> before, std::vector<Landmark> now) {
  const auto count_named = [&] { return std::ranges::count(now, true, &Landmark::named); };
  const auto named_total = count_named();
  TreeChange change;
  remove_matching(before, now, {});
  find_scroll(before, now, change);
  remove_matching(before, now, change.shift);
  change.other_screen = change.scroller.empty() && count_named() * 2 > named_total;
  for (const std::vector<Landmark>* rest : {&before, &now}) {
    for (const Landmark& one : *rest) {
      // A node that the scroll moved into or out of view does not count as changed.
      const Rect elsewhere = one.frame.moved(change.shift * (rest == &now ? -1 : 1));
      if (change.scroller.empty() || one.scroller != change.scroller || encloses(change.scroller, elsewhere)) {
        change.changed.push_back(one.frame);
      }
    }
  }
  return change;
}

}  // namespace tapsight
