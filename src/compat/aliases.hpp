#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verbs/spec/arguments.hpp"

// Aliases rewrite other tools' commands and flags as tapsight's. See docs/other-tools.md.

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
  std::string becomes;  ///< The tapsight command, followed by any words to put before the user's words.
  const PlatformSource& platform;

  /// Removes an option, and returns its value.
  std::optional<std::string> take(const std::string& option) const;
  Result<double> take_number(const std::string& option, Range range) const;
  void set(const std::string& option, std::optional<std::string> value = std::nullopt) const;

  /// Removes two options that must come together, and returns their values as `X,Y`.
  Result<std::optional<std::string>> take_point(const std::string& x, const std::string& y) const;

  /// Removes an option, if it was given, and appends its value to the words.
  void move_to_word(const std::string& option) const;
  Result<> move_point_to_word(const std::string& x, const std::string& y) const;

  /// Makes the last word an option's value, if there are more than `words_to_keep` words.
  void move_to_option(const std::string& option, size_t words_to_keep = 0) const;
};

using Rewrite = std::function<Result<>(Rewriting&)>;

struct Alias {
  std::string name;  ///< One word, two for a platform's verb, or `*` for every command.
  std::string_view synopsis;
  std::string becomes;  ///< The initial value of `Rewriting::becomes`. If empty, the command is unchanged.
  std::vector<Flag> flags;
  Rewrite rewrite;
};

std::vector<Alias> sim_use_aliases();
std::vector<Alias> appium_cli_aliases();
std::vector<Alias> maestro_aliases();

/// The value of a TAPSIGHT_ variable or, if that is not set, of sim-use's variable with the same meaning.
std::string environment_value_or_alias(const char* name);

bool is_alias(const std::string& name);

/// Handles `android VERB` and `ios VERB`, which run a shared verb on a device of that platform. Returns whether
/// `next_word` was such a verb, in which case it has become the command.
bool apply_platform_prefix(Arguments& arguments, const std::string& next_word);

/// The aliases with this name, followed by the `*` aliases.
std::vector<const Alias*> aliases_for(const std::string& name);

/// The flags of the aliases, which the parser must accept in addition to the verb's.
Options alias_options(const std::vector<const Alias*>& aliases);

Result<> apply_aliases(Arguments& arguments, const std::vector<const Alias*>& aliases, const PlatformSource& platform);

/// The page for a tool, such as `help sim-use`, or the line of one alias. Empty for any other name.
std::string alias_help(const std::string& name);

}  // namespace tapsight
