#pragma once

#include "flows/player.hpp"

namespace tapsight {

/// Where flows run. Each device takes one flow at a time, and the devices work in parallel.
struct DevicePool {
  std::vector<std::string> devices;
  bool is_temporary = false;               ///< Each device is created for one flow, and stopped after it.
  std::optional<Arguments> start_session;  ///< For devices on a server: the command that starts a session.
  std::optional<Arguments> install;        ///< The command that installs the app before each flow.
  bool takes_screenshots = false;
  ReviewOptions review;
};

/// Plays `flows[i]` and records its results in `runs[i]`. Every run gets a result, even after a cancel.
void run_flows(const std::vector<Statements>& flows, std::vector<FlowRun>& runs, const DevicePool& pool, Host& host,
               const Cancel& cancel);

}  // namespace tapsight
