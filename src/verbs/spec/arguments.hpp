#pragma once

#include <map>
#include <optional>

#include "base/result.hpp"
#include "verbs/spec/option.hpp"

namespace tapsight {

struct Verb;

/// One call's words and options, whichever front end they came through.
struct Arguments {
  std::string command;  ///< After `resolve`, this includes the sub-verb: `app launch`.
  std::vector<std::string> words;
  std::map<std::string, std::vector<std::string>> options;  ///< By name, with its dashes. A flag has no values.
  const Verb* verb = nullptr;                               ///< Set by `resolve`.
  bool is_flow_step = false;
  bool avoids_dialogs = false;  ///< It is a flow's step that was recorded outside any dialog.
  bool is_internal = false;     ///< tapsight runs it for its own ends, so the viewer does not list it.

  // src/compat sets these for other tools' spellings. They apply in the caller's process, and never reach the daemon.
  std::string platform;  ///< Unless empty, only a device of this platform may be chosen.
  std::optional<Millis> pre_delay;
  std::optional<Millis> post_delay;

  bool has(const std::string& option) const { return options.contains(option); }

  /// Empty if the option was not given.
  std::string text(const std::string& option) const;
  std::vector<std::string> texts(const std::string& option) const;

  // The given value, or else the default that the verb declares. `resolve` has checked it.
  double number(const std::string& option) const;
  int integer(const std::string& option) const;  ///< Rounded.
  Millis time(const std::string& option) const;
  size_t choice(const std::string& option) const;  ///< An index into the choices.

  // For an option whose default depends on something else.
  std::optional<double> given_number(const std::string& option) const;
  std::optional<Millis> given_time(const std::string& option) const;

  /// Refuses a value that is not of the option's type, or is outside its range.
  Result<> check(const Option& option) const;

  /// The declared type of an option, and of the word at an index.
  Type type_of(const std::string& option) const;
  Type type_of_word(size_t index) const;

  /// Removes and returns the first word.
  std::optional<std::string> take_word();

  /// As `take_word`, but a missing word is a usage error. `what` names the word in that error.
  Result<std::string> require_word(std::string_view what);

  /// Takes a word that must be one of the choices, and returns its index.
  Result<size_t> require_choice(std::string_view what, const std::vector<std::string>& choices);

  /// Refuses words that nothing has taken.
  Result<> expect_no_words() const;

  /// Fails with "OPTION does not apply WHERE" if any of the `unwanted` options was given.
  Result<> refuse(const std::vector<std::string>& unwanted, std::string_view where) const;

  /// As `refuse`, but only if `option` was given too.
  Result<> refuse_with(const std::string& option, const std::vector<std::string>& conflicting) const;

  /// A usage error that points to this command's help.
  Failure misuse(std::string message) const;
};

}  // namespace tapsight
