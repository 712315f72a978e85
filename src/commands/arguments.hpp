#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace tapsight {

struct Option {
  std::string_view name;
  std::string_view value;  ///< What it takes, as help names it. Empty for a flag.
  std::string_view help;   ///< Empty for one that `help targets` explains.
  bool repeats = false;
  bool unlisted = false;  ///< It is there for another tool's spelling, and only that tool's help page has it.
};
using Options = std::vector<Option>;

inline Option unlisted(std::string_view name, std::string_view value = "") {
  return {.name = name, .value = value, .unlisted = true};
}

/// One call's words and options, whichever front end they came through.
struct Arguments {
  std::string command;
  std::vector<std::string> words;
  std::map<std::string, std::vector<std::string>> options;  ///< By name, with its dashes. A flag has no values.

  bool has(const std::string& option) const { return options.contains(option); }

  /// The first word; empty if there is none.
  std::string verb() const { return words.empty() ? "" : words[0]; }

  /// Empty if the option was not given.
  std::string text(const std::string& option) const;
  std::vector<std::string> texts(const std::string& option) const;

  Result<double> number(const std::string& option, double fallback, double least, double most) const;
  Result<Millis> duration(const std::string& option, Millis fallback, Millis most) const;

  /// The index of an option's value among the choices; 0 if it was not given.
  Result<size_t> choice(const std::string& option, const std::vector<std::string>& choices) const;

  /// Removes and gives the first word.
  std::optional<std::string> take_word();

  /// As `take_word`, for one that must be there. `what` is its name in the synopsis.
  Result<std::string> need_word(std::string_view what);

  /// Takes a word that must be one of the choices, giving its index.
  Result<size_t> need_choice(std::string_view what, const std::vector<std::string>& choices);

  /// Refuses words that nothing has taken.
  Result<> expect_no_words() const;

  /// Refuses the given options, which do not apply `where`.
  Result<> refuse(const std::vector<std::string>& unwanted, std::string_view where) const;

  /// Refuses those of a command's options that one of its verbs does not take.
  Result<> refuse_but(const Options& all, const std::vector<std::string>& taken, std::string_view where) const;

  /// A usage error that points to this command's help.
  Failure misuse(std::string message) const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arguments, command, words, options)

}  // namespace tapsight
