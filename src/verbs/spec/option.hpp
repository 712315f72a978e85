#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"

namespace tapsight {

/// What a word, or the value of an option, must be.
enum class Type {
  text,
  secret,    ///< Text that may be a password, so no error or report repeats it.
  target,    ///< A ref, a label, a point or the like. A recorded step names the element in a lasting way.
  selector,  ///< An option that names the target, in place of the verb's first word.
  dump,      ///< A dump file that is read in place of the device.
  number,
  time,
  choice,
};

/// A positional parameter.
struct Word {
  std::string_view name;  ///< As the synopsis shows it, such as `TEXT`, `[TARGET]` or `FILE...`.
  Type type = Type::text;
};

/// The default and the limits of a number, or of a time in milliseconds.
struct Range {
  double usual = 0;
  double least = 0;
  double most = 0;
};

struct Option {
  std::string_view name;
  std::string_view value;  ///< What it takes, as help names it. Empty for a flag.
  std::string_view
      help;  ///< `{}` stands for the default, or all choices. Empty for an option that `help targets` explains.
  Type type = Type::text;
  Range range;
  std::vector<std::string> choices;  ///< The first is the default.
  bool repeats = false;
  bool listed = true;    ///< False if it is there only for another tool's spelling.
  bool recorded = true;  ///< False if `history` leaves it out of a step.

  std::string help_text() const;
};
using Options = std::vector<Option>;

inline constexpr Millis k_longest_wait = 600s;
inline constexpr Millis k_for_ever = 24h * 3650;

Option number_option(std::string_view name, std::string_view value, std::string_view help, Range range);
Option time_option(std::string_view name, std::string_view help, Millis usual = 0ms, Millis most = k_longest_wait);
Option choice_option(std::string_view name, std::string_view value, std::string_view help,
                     std::vector<std::string> choices);
Option target_option(std::string_view name, std::string_view help);

Option repeated(Option option);
Option unlisted(Option option);
Option unrecorded(Option option);

Options joined(std::initializer_list<Options> groups);

/// Null if there is none of that name.
const Option* option_named(const Options& options, std::string_view name);

}  // namespace tapsight
