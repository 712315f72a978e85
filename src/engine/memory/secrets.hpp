#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// Shorter secrets are masked in password fields only: hiding every "12" on screen would give them away.
inline constexpr size_t k_shortest_secret = 4;

/// Recognises typed secrets wherever they turn up again, without keeping them.
struct Secrets {
  using Marks = std::set<std::pair<size_t, uint64_t>>;  ///< A length and a hash.

  /// A range of bytes in a text.
  struct Span {
    size_t begin = 0;
    size_t end = 0;
    size_t characters = 0;  ///< The length in characters of the secret that the range encodes.
  };

  std::array<uint64_t, 2> key{};
  Marks digests;              ///< 32 bits of SipHash: so many texts share each hash that it cannot be reversed.
  std::set<uint64_t> fields;  ///< The keys of the fields that have been password fields.

  // Hashes that earlier releases saved. None are added, and they last only as long as memory.json.
  uint64_t salt = 0;
  Marks marks;

  bool empty() const { return digests.empty() && marks.empty(); }
  void add(std::string_view secret);
  uint64_t digest(std::string_view text) const;

  /// Where a text contains a secret, plain or under up to three layers of escapes. Sorted, and not overlapping.
  std::vector<Span> find(std::string_view text) const;

  /// Each character of a secret becomes a bullet.
  std::string redact(std::string_view text) const;

  /// For an app's values: redacts keys and numbers too.
  void redact_json(Json& value) const;

  /// For an answer, whose structure must be kept: redacts only strings, and not pictures or paths.
  void redact_answer(Json& data) const;

  /// Also keeps masking a field that has been a password field, and adds its content to the secrets.
  void redact_tree(Tree& tree);
};

/// Saved secrets outlast the daemon, until a day has passed with no new one.
void save_secrets(const Path& folder, const Secrets& secrets);
Secrets load_secrets(const Path& folder);

}  // namespace tapsight
