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
  std::string answer;
  Millis time{};
  std::string jpeg;
  std::vector<std::string> findings;  ///< From `--against` and `--sweep`.
  std::string earlier_jpeg;
};

struct FlowRun {
  std::string file;
  std::vector<FlowStep> steps;
  std::string name;                  ///< Of its saved screens: its path below the folder that was given, less `.flow`.
  std::vector<SavedScreen> earlier;  ///< For `--against`.
  std::string device;
  std::vector<StepResult> results;  ///< One for each step that was tried.
  Sent sent = Sent::no;
  std::optional<Error> fault;  ///< The last tried step's error, or the device's if no step was tried.
  std::string last_screen;     ///< The outline after an error.
  Millis time{};
  bool only_findings = false;  ///< Every step passed, and `fault` lists what was found.

  /// Such as `login.flow:7: tap Save`.
  std::string fault_place() const;

  /// Whether it is the last step that was tried which failed.
  bool failed_at_step() const { return fault && !only_findings && !results.empty(); }

  /// Each step that has findings, with those below it; empty if none has.
  std::string findings_text() const;
};

Json runs_json(const std::vector<FlowRun>& runs);
std::string junit_report(const std::vector<FlowRun>& runs);

/// One page that needs no other file.
std::string html_report(const std::vector<FlowRun>& runs);

}  // namespace tapsight
