#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "flows/flow_text.hpp"

namespace tapsight {

struct StepResult {
  std::string answer;
  Millis time{};
  std::string jpeg;
};

struct FlowRun {
  std::string file;
  std::vector<FlowStep> steps;
  std::string device;
  std::vector<StepResult> results;  ///< One for each step that was tried.
  Sent sent = Sent::no;
  std::optional<Error> fault;  ///< The last tried step's error, or the device's if no step was tried.
  std::string last_screen;     ///< The outline after an error.
  Millis time{};

  /// Such as `login.flow:7: tap Save`.
  std::string fault_place() const;
};

Json runs_json(const std::vector<FlowRun>& runs);
std::string junit_report(const std::vector<FlowRun>& runs);

/// One page that needs no other file.
std::string html_report(const std::vector<FlowRun>& runs);

}  // namespace tapsight
