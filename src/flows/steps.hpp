#pragma once

#include "flows/flow_text.hpp"
#include "verbs/spec/verb.hpp"

// What `batch` and `run` share.

namespace tapsight {

inline Option variable_option() {
  return repeated({"--var", "NAME=VALUE", "Set a variable; the environment's are there too"});
}

Result<Variables> read_variables(const Arguments& arguments);

/// How long a `sleep` step lasts; empty for any other step.
std::optional<Millis> sleep_duration(const FlowStep& step);

/// The step's source with the text that it types masked, since that text may turn out to be a password.
std::string redacted_source(const FlowStep& step);

/// Whether the step only waits, asserts or checks, and so types nothing.
bool is_check_step(const FlowStep& step);

// The next three functions need a command that has been through `resolve`.

/// Whether the command answers with the screen, which it may have changed.
bool shows_screen(const Arguments& command);

/// Whether a command such as `conditions` only prints the current value, and changes nothing.
bool only_reads_setting(const Arguments& command);

/// The text that the command types or compares, which may be a password; empty if there is none.
std::string typed_text(const Arguments& command);

/// Runs a resolved command up to its first use of a device, and returns any usage error that it finds.
Result<> dry_run(const Arguments& arguments);

/// Checks a step as far as is possible without a device. Errors begin with `location` and the line.
Result<> check_step(const FlowStep& step, bool forbids_refs, const std::string& location);

/// Refuses a step that writes outside both the working directory and its flow's folder, unless a variable, which the
/// caller sets, gives the place.
Result<> check_output_place(const Arguments& command, const FlowStep& step);

}  // namespace tapsight
