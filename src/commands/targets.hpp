#pragma once

#include "commands/command.hpp"
#include "screen/target.hpp"

namespace tapsight {

/// The flags that name or narrow a target.
Options target_options();

/// The target that a flag names, or else the next word. Nothing if there is neither.
/// `value_selects` is false for commands whose own `--value` means something else.
Result<std::optional<Target>> take_optional_target(Arguments& arguments, bool value_selects = true);

Result<Target> take_target(Arguments& arguments, bool value_selects = true);

/// The target that an option such as `--in` spells, if it was given.
Result<std::optional<Target>> target_in_option(const Arguments& arguments, const std::string& option);

}  // namespace tapsight
