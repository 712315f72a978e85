#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "flows/flow_text.hpp"
#include "inspect/saved_screen.hpp"

namespace tapsight {

struct StepResult {
  FlowStep step;  ///< Its words are those of its last command that answered with the screen, if any did.
  std::string answer;
  Millis time{};
  std::string jpeg;
  std::optional<Error> fault;
  bool forgiven = false;              ///< It was optional, or was tried again.
  std::string last_screen;            ///< The outline after a fault.
  std::vector<std::string> findings;  ///< From `--against` and `--sweep`.
  std::string earlier_jpeg;

  bool has_failed() const { return fault && !forgiven; }
};

struct FlowRun {
  std::string file;
  std::string name;                  ///< Of its saved screens: its path below the folder that was given, less `.flow`.
  std::vector<SavedScreen> earlier;  ///< For `--against`.
  std::string device;
  std::string in_force;             ///< The conditions and mocks that had been set before it began.
  std::vector<StepResult> results;  ///< One for each step that was tried, in that order.
  std::vector<FlowStep> unreached;
  Sent sent = Sent::no;
  std::optional<Error> fault;  ///< The failed step's error, or the device's, or a list of the findings.
  Millis time{};
  bool only_findings = false;  ///< Every step passed, and `fault` lists what was found.

  /// Null if no step failed.
  const StepResult* failed_step() const;

  /// Such as `login.flow:7: tap Save`.
  std::string fault_place() const;

  /// The step's line, with its file if that is a sub-flow.
  std::string line_of(const FlowStep& step) const;

  /// Each step that has findings, with those below it; empty if none has.
  std::string findings_text() const;
};

/// The message, and below it any hint.
std::string fault_text(const Error& fault);

Json runs_json(const std::vector<FlowRun>& runs);
std::string junit_report(const std::vector<FlowRun>& runs);

/// One page that needs no other file.
std::string html_report(const std::vector<FlowRun>& runs);

}  // namespace tapsight
