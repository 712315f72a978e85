#include "inspect/saved/pairing.hpp"

#include <map>
#include <unordered_map>

namespace tapsight {

bool has_moved(const Rect& before, const Rect& now) {
  return (before.origin() - now.origin()).length() >= k_min_move;
}

bool is_resized(const Rect& before, const Rect& now) {
  return std::max(std::abs(before.width - now.width), std::abs(before.height - now.height)) >= k_min_move;
}

void LinePairing::pair(int first, int second) {
  of_first[first] = second;
  of_second[second] = first;
}

void LinePairing::unpair(int first) {
  of_second[std::exchange(of_first[first], -1)] = -1;
}

double LinePairing::distance(int first, int second) const {
  return (m_first[first].frame.origin() - m_second[second].frame.origin()).length();
}

void LinePairing::pair_by_key(const Key& key) {
  std::unordered_map<std::string, std::pair<std::vector<int>, std::vector<int>>> groups;
  for (int i = 0; i < std::ssize(m_first); ++i) {
    if (of_first[i] < 0 && !m_first[i].is_row()) {
      groups[key(m_first[i].text)].first.push_back(i);
    }
  }
  for (int i = 0; i < std::ssize(m_second); ++i) {
    if (of_second[i] < 0) {
      groups[key(m_second[i].text)].second.push_back(i);
    }
  }
  for (const auto& [name, group] : groups) {
    const auto& [firsts, seconds] = group;
    // The longer side has lines to spare, and skips one whenever its next is nearer.
    for (size_t i = 0, k = 0; i < firsts.size() && k < seconds.size();) {
      const double gap = distance(firsts[i], seconds[k]);
      if (firsts.size() - i > seconds.size() - k && distance(firsts[i + 1], seconds[k]) < gap) {
        ++i;
      } else if (firsts.size() - i < seconds.size() - k && distance(firsts[i], seconds[k + 1]) < gap) {
        ++k;
      } else {
        pair(firsts[i++], seconds[k++]);
      }
    }
  }
}

void LinePairing::pair_in_place(const Test& test) {
  const auto is_in_place = [&](const SavedLine& first, const SavedLine& second) {
    const Rect& a = first.frame;
    const Rect& b = second.frame;
    return (a == b || a.intersect(b).area() > std::min(a.area(), b.area()) / 2) && test(first, second);
  };
  pair_nearest([](const SavedLine& line) { return line.kind == SavedLine::Kind::fixed; }, is_in_place, true);
}

void LinePairing::pair_nearest(const std::function<bool(const SavedLine&)>& is_wanted, const Test& test,
                               bool only_nearby) {
  constexpr double k_nearby = 40;
  std::multimap<double, int> by_top;
  for (int i = 0; i < std::ssize(m_second); ++i) {
    if (of_second[i] < 0) {
      by_top.emplace(m_second[i].frame.y, i);
    }
  }
  for (int i = 0; i < std::ssize(m_first); ++i) {
    const SavedLine& line = m_first[i];
    if (of_first[i] >= 0 || line.is_row() || !is_wanted(line)) {
      continue;
    }
    const double reach = only_nearby ? k_nearby : std::numeric_limits<double>::infinity();
    auto best = by_top.end();
    for (auto other = by_top.lower_bound(line.frame.y - reach);
         other != by_top.end() && other->first <= line.frame.y + reach; ++other) {
      if ((best == by_top.end() || distance(i, other->second) < distance(i, best->second)) &&
          test(line, m_second[other->second])) {
        best = other;
      }
    }
    if (best != by_top.end()) {
      pair(i, best->second);
      by_top.erase(best);
    }
  }
}

}  // namespace tapsight
