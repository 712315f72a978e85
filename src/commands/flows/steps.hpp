#pragma once

#include "commands/command.hpp"
#include "commands/flows/flow_text.hpp"

// What `batch` and `run` share.

namespace tapsight {

inline constexpr Option k_variable_option{"--var", "NAME=VALUE", "Set a variable; the environment's are there too",
                                          true};

Result<Variables> read_variables(const Arguments& arguments);

/// How long a `sleep` step lasts; nothing for any other step.
std::optional<Millis> sleep_of(const FlowStep& step);

/// The step as it may be shown before it has turned out not to type a password.
std::string guarded_source(const FlowStep& step);

/// Finds all that is wrong with a step and can be known without a device. With `durable`, a ref is wrong too.
Result<> check_step(const FlowStep& step, bool durable, const std::string& place);

}  // namespace tapsight
