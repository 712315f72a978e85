#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verbs/spec/arguments.hpp"

// Other tools' spellings, as rows that rewrite arguments: docs/other-tools.md.

namespace tapsight {

/// The platform of the device that the arguments pick.
using PlatformSource = std::function<Result<std::string>(const Arguments&)>;

/// Another tool's flag, and what becomes of it.
struct Flag {
  enum class Handling {
    renamed,
    met,  ///< Ignored, since tapsight always behaves that way.
    refused,
    read,  ///< Handled by its alias's `rewrite`.
  };
  Option option;
  Handling handling = Handling::read;
  std::string_view text;  ///< Its new name, or the reason.
};

inline Flag renamed(std::string_view name, std::string_view value, std::string_view to, bool repeats = false) {
  return {{.name = name, .value = value, .repeats = repeats}, Flag::Handling::renamed, to};
}
inline Flag met(std::string_view name, std::string_view value = "") {
  return {{name, value}, Flag::Handling::met};
}
inline Flag refused(std::string_view name, std::string_view value, std::string_view reason) {
  return {{name, value}, Flag::Handling::refused, reason};
}
inline Flag own(std::string_view name, std::string_view value = "") {
  return {{name, value}};
}

/// A command line that is being rewritten from another tool's syntax.
struct Rewriting {
  Arguments& arguments;
  std::string becomes;  ///< The new command, and any words to put before the given ones.
  const PlatformSource& platform;

  /// Removes an option, giving its value.
  std::optional<std::string> take(const std::string& option) const;
  Result<double> take_number(const std::string& option, Range range) const;
  void set(const std::string& option, std::optional<std::string> value = std::nullopt) const;

  /// Takes two options that must come together, giving them as a point.
  Result<std::optional<std::string>> take_point(const std::string& x, const std::string& y) const;

  /// Makes an option's value the next word, if it was given.
  void to_word(const std::string& option) const;

  /// Makes the last word an option's value, if there are more words than `kept`.
  void to_option(const std::string& option, size_t kept = 0) const;

  /// For an option whose bare number is of milliseconds.
  void in_milliseconds(const std::string& option) const;
};

struct Alias {
  std::string name;  ///< One word, two for a platform's verb, or `*` for every command.
  std::string_view synopsis;
  std::string becomes;
  std::vector<Flag> flags;
  std::function<Result<>(Rewriting&)> rewrite;
};

std::vector<Alias> sim_use_aliases();
std::vector<Alias> appium_cli_aliases();

bool is_alias(const std::string& name);

/// The rows that apply to a command of this name, its own first.
std::vector<const Alias*> aliases_for(const std::string& name);

/// The flags of the rows, which the parser must know beside those of the verb.
Options alias_options(const std::vector<const Alias*>& rows);

Result<> apply_aliases(Arguments& arguments, const std::vector<const Alias*>& rows, const PlatformSource& platform);

/// The page for `help sim-use` or `help appium-cli`, or the line of one alias. Empty for any other name.
std::string alias_help(const std::string& name);

}  // namespace tapsight
