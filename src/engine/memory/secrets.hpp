#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.hpp"
#include "screen/model/screen.hpp"

namespace tapsight {

/// Shorter secrets are masked in password fields only: hiding every "12" on screen would give them away.
inline constexpr size_t k_min_secret_length = 4;

/// Finds secrets in what is about to be printed or saved: those that were typed, and tokens by their name or shape.
class Secrets {
 public:
  /// A range of bytes in a text.
  struct Span {
    size_t begin = 0;
    size_t end = 0;
    size_t characters = 0;  ///< The length of the typed secret that the range encodes; 0 for a token.
  };

  /// The part that may be written to a disk, from which no short secret can be found.
  struct Durable {
    std::array<uint64_t, 2> key{};
    std::set<std::pair<size_t, uint64_t>> digests;  ///< A length and 32 bits of SipHash, for long secrets only.
    std::set<uint64_t> fields;                      ///< The keys of the fields that have been password fields.
  };

  /// The part that never leaves memory.
  struct Typed {
    std::vector<std::string> texts;
    std::map<std::string, std::string> variables;  ///< The name that stands for each secret in a flow.
  };

  Secrets() = default;
  Secrets(Durable durable, Typed typed);

  void add(std::string_view secret);

  /// The secret that was last given to `add`; empty if none was.
  const std::string& latest() const { return m_latest; }

  const Durable& durable() const { return m_durable; }
  const Typed& typed() const { return m_typed; }

  /// Changes whenever a secret or a password field is added.
  size_t revision() const { return m_revision; }

  /// Where a text has a secret: plain, cut short, or under up to three layers of escapes. Sorted, and not overlapping.
  std::vector<Span> find(std::string_view text) const;

  /// Each character of a typed secret becomes a bullet, and a token becomes `[REDACTED]`.
  std::string redact(std::string_view text) const;

  /// Redacts an app's values, including their keys and numbers.
  void redact_json(Json& value) const;

  /// Redacts an answer and keeps its structure: only strings change, and not pictures, paths, roles or states.
  void redact_answer(Json& data) const;

  /// The screen with its typed secrets masked; nullopt if it shows none.
  std::optional<Screen> masked_copy(const Screen& screen) const;

  /// Keeps hiding the value of a field that has been a password field, and adds what is in it to the secrets.
  void track_password_fields(Tree& tree);

  /// `${PASSWORD}` or `${TOKEN}`, numbered if it is taken by another secret.
  std::string variable_for(const std::string& secret, bool is_token);

 private:
  struct Form {
    std::string text;
    bool whole_word = false;  ///< A short word or number matches only as a whole word.
  };

  std::vector<Span> find_typed(std::string_view text, int layers) const;
  std::vector<Span> find_by_digest(std::string_view text) const;
  uint64_t digest(std::string_view text) const;

  Durable m_durable;
  Typed m_typed;
  std::string m_latest;
  std::vector<Form> m_forms;
  bool m_has_inherited_digests = false;  ///< Some digests are of secrets that an earlier daemon was given.
  size_t m_revision = 0;
};

}  // namespace tapsight
