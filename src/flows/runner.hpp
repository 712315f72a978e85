#pragma once

#include <string>
#include <vector>

#include "flows/player.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

/// Where flows run. Each device takes one flow at a time, and all work side by side.
struct DevicePool {
  std::vector<std::string> devices;
  bool own = false;                  ///< Each device is created for one flow, and stopped after it.
  std::vector<std::string> session;  ///< For devices on a server: the command that starts a session.
  bool pictures = false;
  ReviewOptions review;
};

/// Plays each flow, and fills in the run of the same index, also after a cancel.
void run_flows(const std::vector<Statements>& flows, std::vector<FlowRun>& runs, const DevicePool& pool, Host& host,
               const Cancel& cancel);

}  // namespace tapsight
