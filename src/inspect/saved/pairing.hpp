#pragma once

#include <functional>
#include <span>

#include "inspect/saved/saved_screen.hpp"

namespace tapsight {

/// Smaller moves come from rounding and font hinting.
inline constexpr double k_min_move = 3;

bool has_moved(const Rect& before, const Rect& now);
bool is_resized(const Rect& before, const Rect& now);

/// Pairs the lines of two screens. Each method looks only at the lines that have no partner yet, and skips the lines
/// that stand for a feed's rows.
class LinePairing {
 public:
  using Key = std::function<std::string(const std::string& text)>;
  using Test = std::function<bool(const SavedLine& first, const SavedLine& second)>;

  LinePairing(std::span<const SavedLine> first, std::span<const SavedLine> second)
      : of_first(first.size(), -1), of_second(second.size(), -1), m_first(first), m_second(second) {}

  /// Pairs lines whose texts have the same key, in their order.
  void pair_by_key(const Key& key);

  /// Pairs lines that pass the test, and lie mostly on each other.
  void pair_in_place(const Test& test);

  /// Pairs each line of the first screen that `is_wanted` with the nearest that passes the test.
  void pair_nearest(const std::function<bool(const SavedLine&)>& is_wanted, const Test& test, bool only_nearby = false);

  void unpair(int first);

  std::vector<int> of_first;  ///< For each line, its partner's index, or -1.
  std::vector<int> of_second;

 private:
  void pair(int first, int second);
  double distance(int first, int second) const;

  std::span<const SavedLine> m_first;
  std::span<const SavedLine> m_second;
};

}  // namespace tapsight
