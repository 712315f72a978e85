#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "commands/flows/flow_text.hpp"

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
  std::vector<StepResult> results;  ///< Of the steps that were tried.
  Sent sent = Sent::no;
  std::optional<Error> fault;  ///< Of the last of those, or of the device if there are none.
  std::string last_screen;     ///< After a fault.
  Millis time{};

  /// Such as `login.flow:7: tap Save`.
  std::string fault_place() const;
};

Json runs_json(const std::vector<FlowRun>& runs);
std::string junit_report(const std::vector<FlowRun>& runs);

/// One page that needs no other file.
std::string html_report(const std::vector<FlowRun>& runs);

}  // namespace tapsight
