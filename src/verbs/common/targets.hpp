#pragma once

#include "screen/query/target.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {

inline constexpr Word k_target_word{"TARGET", Type::target};

/// The flags that name or narrow a target.
Options target_options();

/// The target that a flag names, or else the next word. Empty if there is neither.
Result<std::optional<Target>> take_optional_target(Arguments& arguments);

Result<Target> take_target(Arguments& arguments);

/// The value of an option such as `--in`, parsed as a target. Empty if the option was not given.
Result<std::optional<Target>> target_in_option(const Arguments& arguments, const std::string& option);

/// The value of `--region`, if that was given.
Result<std::optional<Rect>> read_region(const Arguments& arguments);

}  // namespace tapsight
