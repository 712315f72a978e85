#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verbs/spec/arguments.hpp"

// Other tools' spellings, as rows that rewrite arguments: docs/other-tools.md.

namespace tapsight {

/// Returns the platform of the device that the arguments select.
using PlatformSource = std::function<Result<std::string>(const Arguments&)>;

/// Another tool's flag, and how it is translated.
struct Flag {
  enum class Handling {
    renamed,
    as_word,  ///< The flag's value becomes the next positional word.
    ignored,  ///< tapsight always behaves as the flag asks.
    refused,
    custom,  ///< The alias's `rewrite` handles the flag.
  };
  Option option;
  Handling handling = Handling::custom;
  std::string_view text;  ///< The new name of a renamed flag, or the reason for refusing a flag.
};

inline Flag renamed(std::string_view name, std::string_view value, std::string_view to, bool repeats = false) {
  return {{.name = name, .value = value, .repeats = repeats}, Flag::Handling::renamed, to};
}
inline Flag as_word(std::string_view name, std::string_view value) {
  return {{name, value}, Flag::Handling::as_word};
}
inline Flag ignored(std::string_view name, std::string_view value = "") {
  return {{name, value}, Flag::Handling::ignored};
}
inline Flag refused(std::string_view name, std::string_view value, std::string_view reason) {
  return {{name, value}, Flag::Handling::refused, reason};
}
inline Flag custom(std::string_view name, std::string_view value = "") {
  return {{name, value}};
}

/// A command line that is being rewritten from another tool's syntax.
struct Rewriting {
  Arguments& arguments;
  std::string becomes;  ///< The new command, and any words to put before the given ones.
  const PlatformSource& platform;

  /// Removes an option, and returns its value.
  std::optional<std::string> take(const std::string& option) const;
  Result<double> take_number(const std::string& option, Range range) const;
  void set(const std::string& option, std::optional<std::string> value = std::nullopt) const;

  /// Removes two options that must come together, and returns their values as `X,Y`.
  Result<std::optional<std::string>> take_point(const std::string& x, const std::string& y) const;

  /// Makes an option's value the next word, if it was given.
  void move_to_word(const std::string& option) const;
  Result<> move_point_to_word(const std::string& x, const std::string& y) const;

  /// Makes the last word an option's value, if there are more words than `kept`.
  void move_to_option(const std::string& option, size_t kept = 0) const;
};

using Rewrite = std::function<Result<>(Rewriting&)>;

struct Alias {
  std::string name;  ///< One word, two for a platform's verb, or `*` for every command.
  std::string_view synopsis;
  std::string becomes;
  std::vector<Flag> flags;
  Rewrite rewrite;
};

std::vector<Alias> sim_use_aliases();
std::vector<Alias> appium_cli_aliases();

bool is_alias(const std::string& name);

/// Handles `android VERB` and `ios VERB`, which run a shared verb on a device of that platform. Returns whether
/// `next_word` was such a verb, in which case it has become the command.
bool apply_platform_prefix(Arguments& arguments, const std::string& next_word);

/// The rows for a command of this name, followed by the rows for every command.
std::vector<const Alias*> aliases_for(const std::string& name);

/// The flags of the rows, which the parser must accept in addition to the verb's.
Options alias_options(const std::vector<const Alias*>& rows);

Result<> apply_aliases(Arguments& arguments, const std::vector<const Alias*>& rows, const PlatformSource& platform);

/// The page for `help sim-use` or `help appium-cli`, or the line of one alias. Empty for any other name.
std::string alias_help(const std::string& name);

}  // namespace tapsight
