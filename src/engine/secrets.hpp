#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.hpp"
#include "screen/tree.hpp"

namespace tapsight {

/// Shorter ones are masked in password fields only: hiding every "12" on screen would give them away.
inline constexpr size_t k_shortest_secret = 4;

/// Recognises typed secrets wherever they turn up again, without keeping them.
struct Secrets {
  uint64_t salt = 0;
  std::set<std::pair<size_t, uint64_t>> marks;  ///< The length and salted hash of each.

  void add(std::string_view secret);

  /// How many bytes of a secret the text begins with; mostly 0.
  size_t length_at_start(std::string_view text) const;

  /// Each character of a secret becomes a bullet.
  std::string redact(std::string_view text) const;
  void redact_tree(Tree& tree) const;
  void redact_json(Json& value) const;
};

}  // namespace tapsight
