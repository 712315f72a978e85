#pragma once

#include "flows/flow_text.hpp"
#include "verbs/spec/verb.hpp"

// What `batch` and `run` share.

namespace tapsight {

inline Option variable_option() {
  return repeated({"--var", "NAME=VALUE", "Set a variable; the environment's are there too"});
}

Result<Variables> read_variables(const Arguments& arguments);

/// How long a `sleep` step lasts; nothing for any other step.
std::optional<Millis> sleep_of(const FlowStep& step);

/// The step with any possible password masked, for printing until it is known not to type one.
std::string guarded_source(const FlowStep& step);

/// Whether the step only waits or asserts, and so types nothing.
bool only_checks(const FlowStep& step);

/// Whether the step answers with the screen, which may then be another.
bool shows_a_screen(const FlowStep& step);

/// Whether it sets or ends a condition or a mock.
bool sets_something_lasting(const FlowStep& step);

/// What it types or compares, which may be a password; empty if it has no such word.
std::string typed_text(const FlowStep& step);

/// Runs a resolved command up to its first use of a device, and gives any misuse that it finds on the way.
Result<> dry_run(const Arguments& arguments);

/// Checks a step as far as is possible without a device. With `durable`, a ref is an error too.
Result<> check_step(const FlowStep& step, bool durable, const std::string& place);

}  // namespace tapsight
