#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/arguments.hpp"
#include "screen/tree.hpp"

// Other tools' spellings, as rows that rewrite arguments: docs/other-tools.md.

namespace tapsight {

/// The platform of the device that the arguments pick.
using PlatformSource = std::function<Result<Platform>(const Arguments&)>;

/// Another tool's flag, and what becomes of it.
struct Flag {
  enum class Fate {
    renamed,
    met,  ///< What it asks for is always so.
    refused,
    read,  ///< By its row's `rewrite`.
  };
  Option option;
  Fate fate = Fate::read;
  std::string_view text;  ///< Its new name, or the reason.
};

inline Flag renamed(std::string_view name, std::string_view value, std::string_view to, bool repeats = false) {
  return {{name, value, "", repeats}, Flag::Fate::renamed, to};
}
inline Flag met(std::string_view name, std::string_view value = "") {
  return {{name, value}, Flag::Fate::met};
}
inline Flag refused(std::string_view name, std::string_view value, std::string_view reason) {
  return {{name, value}, Flag::Fate::refused, reason};
}
inline Flag own(std::string_view name, std::string_view value = "") {
  return {{name, value}};
}

/// A command line on its way from one spelling to the other.
struct Rewriting {
  Arguments& arguments;
  std::string becomes;  ///< A command, and any words that lead the given ones.
  const PlatformSource& platform;

  /// Removes an option, giving its value.
  std::optional<std::string> take(const std::string& option) const;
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

/// What may be given to it: the rows' flags, and the options of the command that it becomes.
Result<Options> options_with_aliases(const std::string& name, const std::vector<const Alias*>& rows);

Result<> respell(Arguments& arguments, const std::vector<const Alias*>& rows, const PlatformSource& platform);

/// The page for `help sim-use` or `help appium-cli`, or the line of one alias. Empty for any other name.
std::string alias_help(const std::string& name);

}  // namespace tapsight
