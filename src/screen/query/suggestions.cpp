#include "screen/query/suggestions.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_suggestions = 4;
constexpr size_t k_max_compared_length = 60;
constexpr double k_min_similarity = 0.4;

/// Whether an entry is hittable, or is offscreen in a scroller that is hittable.
bool is_reachable(const Screen& screen, const Entry& entry) {
  int node = entry.node;
  while (screen.places[node].is_offscreen() && screen.places[node].scroller >= 0) {
    node = screen.places[node].scroller;
  }
  return screen.places[node].is_hittable();
}

std::set<std::string_view> byte_pairs(std::string_view text) {
  std::set<std::string_view> pairs;
  for (size_t at = 0; at + 2 <= text.size(); ++at) {
    pairs.insert(text.substr(at, 2));
  }
  return pairs;
}

/// From 0 to 1 by shared letter pairs, plus 1 if one text contains the other or is a likely typo of it.
double similarity(const std::string& wanted, const std::string& label) {
  const std::string name = fold_case(cut(label, k_max_compared_length));
  const std::set<std::string_view> wanted_pairs = byte_pairs(wanted);
  const std::set<std::string_view> name_pairs = byte_pairs(name);
  const auto shared =
      std::ranges::count_if(wanted_pairs, [&](std::string_view pair) { return name_pairs.contains(pair); });
  const bool is_close = fold_case(label).find(wanted) != std::string::npos ||
                        (name.size() > 2 && wanted.find(name) != std::string::npos) ||
                        (wanted.size() > 3 && name.size() < wanted.size() + 3 && !nearest_word(wanted, {name}).empty());
  const auto total = static_cast<double>(wanted_pairs.size() + name_pairs.size());
  return 2.0 * static_cast<double>(shared) / std::max(1.0, total) + (is_close ? 1 : 0);
}

/// The entry that identifies a candidate's row, or null. It is found in the smallest ancestor that has no other
/// candidate, and has a label that occurs fewer times than there are candidates.
const Entry* find_row_label(const Screen& screen, const Entry& entry, const std::vector<Entry>& candidates) {
  const Tree& tree = screen.tree;
  for (int block = tree.nodes[entry.node].parent; block >= 0; block = tree.nodes[block].parent) {
    if (std::ranges::count_if(candidates, [&](const Entry& other) { return tree.contains(block, other.node); }) > 1) {
      break;
    }
    const auto row_label = std::ranges::find_if(screen.entries, [&](const Entry& other) {
      return tree.contains(block, other.node) && !other.label.empty() && other.label != entry.label &&
             std::ranges::count(screen.entries, other.label, &Entry::label) < std::ssize(candidates);
    });
    if (row_label != screen.entries.end()) {
      return &*row_label;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<Entry> nearest_entries(const Screen& screen, const std::string& text) {
  const std::string wanted = fold_case(cut(text, k_max_compared_length));
  std::vector<std::pair<double, const Entry*>> ranked;
  for (const Entry& entry : screen.entries) {
    if (!is_reachable(screen, entry)) {
      continue;
    }
    const Node& node = screen.node(entry);
    std::vector<std::string> names = entry.texts;
    names.insert(names.end(), {entry.label, node.hint, node.value, node.id, entry.icon});
    double best = 0;
    for (const std::string& name : names) {
      best = std::max(best, name.empty() ? 0 : similarity(wanted, name));
    }
    if (best >= k_min_similarity) {
      ranked.emplace_back(best + (screen.visible(entry) ? 0.1 : 0), &entry);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, const Entry*>::first);
  std::vector<Entry> found;
  for (size_t i = 0; i < std::min(ranked.size(), k_max_suggestions); ++i) {
    found.push_back(*ranked[i].second);
  }
  return found;
}

std::vector<std::string> distinguishing_contexts(const Screen& screen, const std::vector<Entry>& candidates) {
  const auto find_previous = [&](const Entry& entry, const auto& passes) -> const Entry* {
    const auto position = std::ranges::find(screen.entries, entry.node, &Entry::node);
    const auto found = std::find_if(
        std::make_reverse_iterator(position), screen.entries.rend(),
        [&](const Entry& other) { return !other.label.empty() && other.label != entry.label && passes(other); });
    return position == screen.entries.end() || found == screen.entries.rend() ? nullptr : &*found;
  };
  const auto phrase = [](const char* preposition, const Entry* other) {
    return other == nullptr ? "" : fmt::format(" {} {}", preposition, quote(cut(other->label, 30)));
  };
  std::vector<std::string> phrases;
  for (const Entry& entry : candidates) {
    const Entry* row_label = find_row_label(screen, entry, candidates);
    if (std::ranges::count(candidates, entry.label, &Entry::label) < 2) {
      phrases.emplace_back();
    } else if (row_label != nullptr) {
      phrases.push_back(phrase(row_label->node < entry.node ? "after" : "before", row_label));
    } else {
      const auto can_label_row = [](const Entry& other) { return other.row != 0 || other.role != Role::button; };
      phrases.push_back(phrase("after", find_previous(entry, can_label_row)));
    }
  }
  std::vector<std::string> contexts = phrases;
  for (size_t i = 0; i < phrases.size(); ++i) {
    if (!phrases[i].empty() && std::ranges::count(phrases, phrases[i]) > 1) {
      contexts[i] +=
          phrase("under", find_previous(candidates[i], [](const Entry& other) { return other.role == Role::heading; }));
    }
  }
  return contexts;
}

}  // namespace tapsight
