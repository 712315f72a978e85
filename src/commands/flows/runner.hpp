#pragma once

#include <string>
#include <vector>

#include "commands/flows/results.hpp"
#include "commands/host.hpp"

namespace tapsight {

/// Where flows run. Each device takes one flow at a time, and all work side by side.
struct Fleet {
  std::vector<std::string> devices;
  bool own = false;                  ///< Each is made for one flow, and ended after it.
  std::vector<std::string> session;  ///< For those on a server: the command that makes one.
  bool pictures = false;
};

/// Fills in the result of every run, also after a cancel.
void run_flows(std::vector<FlowRun>& runs, const Fleet& fleet, Host& host, const Cancel& cancel);

}  // namespace tapsight
