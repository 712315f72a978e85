#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "base/json.hpp"
#include "screen/tree.hpp"

namespace tapsight {

/// Shorter ones are masked in password fields only: hiding every "12" on screen would give them away.
inline constexpr size_t k_shortest_secret = 4;

/// Recognises typed secrets wherever they turn up again, without keeping them.
struct Secrets {
  using Marks = std::set<std::pair<size_t, uint64_t>>;  ///< A length and a hash.

  /// Bytes of a text.
  struct Span {
    size_t begin = 0;
    size_t end = 0;
    size_t characters = 0;  ///< How many the secret has that they spell.
  };

  std::array<uint64_t, 2> key{};
  Marks digests;              ///< 32 bits of SipHash: countless texts share each, so none can be worked back from it.
  std::set<uint64_t> fields;  ///< Those that have been password fields.

  // What earlier releases saved. Nothing is added to it, and it ends with memory.json.
  uint64_t salt = 0;
  Marks marks;

  bool empty() const { return digests.empty() && marks.empty(); }
  void add(std::string_view secret);
  uint64_t digest(std::string_view text) const;

  /// Where a text spells a secret, plainly or in up to three layers of escapes. In order, and apart.
  std::vector<Span> find(std::string_view text) const;

  /// Each character of a secret becomes a bullet.
  std::string redact(std::string_view text) const;

  /// For values that an app gave: in names and numbers too.
  void redact_json(Json& value) const;

  /// For an answer, whose form must stay: only in texts, and not in pictures or paths.
  void redact_answer(Json& data) const;

  /// Also keeps a field masked that has been a password field, and learns what it shows.
  void redact_tree(Tree& tree);
};

/// They outlast the daemon, until a day has passed with no new one.
void save_secrets(const Path& folder, const Secrets& secrets);
Secrets load_secrets(const Path& folder);

}  // namespace tapsight
