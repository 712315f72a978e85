#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"

namespace tapsight {

/// What a word, or the value of an option, must be.
enum class Type {
  text,
  secret,    ///< Text that may be a password, so no error or report repeats it.
  target,    ///< A ref, a label, a point or the like. `history` records a stable name in place of a ref.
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
  double default_value = 0;
  double min = 0;
  double max = 0;
};

struct Option {
  std::string_view name;
  std::string_view value;  ///< The value's placeholder in the help, such as `FILE`. Empty for a flag.
  std::string_view help;   ///< `{}` expands to the default or the choices. If empty, the verb's help omits the option.
  Type type = Type::text;
  Range range;
  std::vector<std::string> choices;  ///< The first is the default.
  bool repeats = false;
  bool listed = true;    ///< False to leave the option out of the shell completions.
  bool recorded = true;  ///< False to leave the option out of the steps that `history` records.

  std::string help_text() const;
};
using Options = std::vector<Option>;

inline constexpr Millis k_max_option_time = 600s;
inline constexpr Millis k_forever = 24h * 3650;

Option number_option(std::string_view name, std::string_view value, std::string_view help, Range range);
Option time_option(std::string_view name, std::string_view help, Millis default_value = 0ms,
                   Millis max = k_max_option_time);
Option choice_option(std::string_view name, std::string_view value, std::string_view help,
                     std::vector<std::string> choices);
Option target_option(std::string_view name, std::string_view help);

Option repeated(Option option);
Option unlisted(Option option);
Option omitted_from_history(Option option);

Options joined(std::initializer_list<Options> groups);

/// Returns null if no option has the name.
const Option* option_named(const Options& options, std::string_view name);

}  // namespace tapsight
