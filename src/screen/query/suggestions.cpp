#include "screen/query/suggestions.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_suggestions = 4;
constexpr size_t k_compared_length = 60;
constexpr double k_least_likeness = 0.4;

bool is_within_reach(const Screen& screen, const Entry& entry) {
  int node = entry.node;
  while (screen.places[node].sight == Sight::offscreen && screen.places[node].scroller >= 0) {
    node = screen.places[node].scroller;
  }
  return screen.places[node].is_clear();
}

std::set<std::string_view> byte_pairs(std::string_view text) {
  std::set<std::string_view> pairs;
  for (size_t at = 0; at + 2 <= text.size(); ++at) {
    pairs.insert(text.substr(at, 2));
  }
  return pairs;
}

/// From 0 to 1 by shared letter pairs, plus 1 if one text contains the other or is a likely typo of it.
double likeness(const std::string& wanted, const std::string& label) {
  const std::string name = fold(cut(label, k_compared_length));
  const std::set<std::string_view> ours = byte_pairs(wanted);
  const std::set<std::string_view> theirs = byte_pairs(name);
  const auto shared = std::ranges::count_if(ours, [&](std::string_view pair) { return theirs.contains(pair); });
  const bool close = fold(label).find(wanted) != std::string::npos ||
                     (name.size() > 2 && wanted.find(name) != std::string::npos) ||
                     (wanted.size() > 3 && name.size() < wanted.size() + 3 && !nearest_word(wanted, {name}).empty());
  return 2.0 * static_cast<double>(shared) / std::max(1.0, static_cast<double>(ours.size() + theirs.size())) +
         (close ? 1 : 0);
}

/// The first other name in the smallest part of the tree that holds the entry and no other candidate.
const Entry* row_mate(const Screen& screen, const Entry& entry, const std::vector<Entry>& candidates) {
  const Tree& tree = screen.tree;
  for (int around = tree.nodes[entry.node].parent; around >= 0; around = tree.nodes[around].parent) {
    if (std::ranges::count_if(candidates, [&](const Entry& other) { return tree.holds(around, other.node); }) > 1) {
      break;
    }
    const auto mate = std::ranges::find_if(screen.entries, [&](const Entry& other) {
      return tree.holds(around, other.node) && !other.label.empty() && other.label != entry.label &&
             std::ranges::count(screen.entries, other.label, &Entry::label) < std::ssize(candidates);
    });
    if (mate != screen.entries.end()) {
      return &*mate;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<Entry> nearest_entries(const Screen& screen, const std::string& text) {
  const std::string wanted = fold(cut(text, k_compared_length));
  std::vector<std::pair<double, const Entry*>> ranked;
  for (const Entry& entry : screen.entries) {
    if (!is_within_reach(screen, entry)) {
      continue;
    }
    const Node& node = screen.node(entry);
    std::vector<std::string> names = entry.texts;
    names.insert(names.end(), {entry.label, node.hint, node.value, node.id, entry.icon});
    double best = 0;
    for (const std::string& name : names) {
      best = name.empty() ? best : std::max(best, likeness(wanted, name));
    }
    if (best >= k_least_likeness) {
      ranked.emplace_back(best + (screen.visible(entry) ? 0.1 : 0), &entry);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, const Entry*>::first);
  std::vector<Entry> found;
  for (size_t i = 0; i < std::min(ranked.size(), k_most_suggestions); ++i) {
    found.push_back(*ranked[i].second);
  }
  return found;
}

std::vector<std::string> distinguishing_contexts(const Screen& screen, const std::vector<Entry>& candidates) {
  const auto last_before = [&](const Entry& entry, const auto& passes) -> const Entry* {
    const auto own = std::ranges::find(screen.entries, entry.node, &Entry::node);
    const auto found = std::find_if(std::make_reverse_iterator(own), screen.entries.rend(), [&](const Entry& other) {
      return !other.label.empty() && other.label != entry.label && passes(other);
    });
    return own == screen.entries.end() || found == screen.entries.rend() ? nullptr : &*found;
  };
  const auto phrase = [](const char* place, const Entry* other) {
    return other == nullptr ? "" : fmt::format(" {} {}", place, quote(cut(other->label, 30)));
  };
  std::vector<std::string> rows;
  for (const Entry& entry : candidates) {
    const Entry* mate = row_mate(screen, entry, candidates);
    if (std::ranges::count(candidates, entry.label, &Entry::label) < 2) {
      rows.emplace_back();
    } else if (mate != nullptr) {
      rows.push_back(phrase(mate->node < entry.node ? "after" : "before", mate));
    } else {
      rows.push_back(phrase("after", last_before(entry, [](const Entry& other) {
                              return other.row != 0 || other.role != Role::button;
                            })));
    }
  }
  std::vector<std::string> contexts = rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].empty() && std::ranges::count(rows, rows[i]) > 1) {
      contexts[i] +=
          phrase("under", last_before(candidates[i], [](const Entry& other) { return other.role == Role::heading; }));
    }
  }
  return contexts;
}

}  // namespace tapsight
