#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "engine/memory/notice.hpp"
#include "flows/flow_text.hpp"
#include "inspect/saved/noise.hpp"
#include "inspect/saved/screen_changes.hpp"
#include "inspect/saved/screens_file.hpp"

namespace tapsight {

struct StepResult {
  FlowStep step;
  std::string answer;
  Millis time{};
  std::string jpeg;
  std::optional<Error> error;
  bool is_tolerated = false;          ///< The error did not end the flow: the step was optional, or was retried.
  std::string last_screen;            ///< The outline after an error.
  std::vector<std::string> findings;  ///< From `--against` and `--sweep`.
  std::string saved_jpeg;             ///< The picture from `--save-screens`, if the screen now differs from it.
  bool is_condition = false;          ///< The step only chose which steps to play.

  bool has_failed() const { return error && !is_tolerated; }
};

struct StepNotice {
  size_t step = 0;  ///< An index into `FlowRun::results`.
  Notice notice;
};

struct FlowRun {
  std::string file;
  std::string name;    ///< Names the saved screens: the flow's path in the given folder, without its extension.
  SavedScreens saved;  ///< For `--against`.
  std::vector<SavedScreen> screens;                  ///< If this is an earlier run of `--runs`, what it saw.
  std::vector<std::vector<SavedScreen>> other_runs;  ///< The `screens` of those runs.
  std::optional<Coverage> compared_coverage;
  std::optional<Coverage> saved_coverage;
  std::set<size_t> visited_map_screens;
  std::vector<StepNotice> notices;
  size_t last_opening_step = 0;
  std::string device;
  std::string in_force;             ///< The conditions and mocks that were set before the flow began.
  std::vector<StepResult> results;  ///< One for each step that was tried, in that order.
  std::vector<FlowStep> skipped;
  Sent sent = Sent::no;
  std::optional<Error> error;  ///< The failed step's error, or the device's, or a list of the findings.
  Millis time{};
  bool only_findings = false;  ///< Every step passed, and `error` lists what was found.

  /// Keeps the notices in a reply's data.
  void add_notices(const Json& data, size_t step);

  /// Whether a step has passed that is more than a condition.
  bool has_played_step() const;

  /// Lines that say what was in force, and how much was compared or saved.
  std::vector<std::string> remarks() const;

  /// Null if no step failed.
  const StepResult* failed_step() const;

  /// Such as `login.flow:7: tap Save`.
  std::string failure_location() const;

  /// The step's line, with its file if that is a sub-flow.
  std::string line_label(const FlowStep& step) const;

  /// Lists each step that has findings, and the findings below it. Empty if there are none.
  std::string findings_text() const;
};

/// The message, followed by any hint.
std::string error_text(const Error& error);

Json runs_json(const std::vector<FlowRun>& runs);
std::string junit_report(const std::vector<FlowRun>& runs);

/// A self-contained page.
std::string html_report(const std::vector<FlowRun>& runs);

}  // namespace tapsight
