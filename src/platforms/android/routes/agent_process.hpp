#pragma once

#include "platforms/android/adb/adb.hpp"
#include "protocols/uiautomator/agent_link.hpp"

namespace tapsight {

/// Connects to an agent's socket. If no agent listens there, the result is a link that is not open.
Result<AgentLink> open_agent_link(const Adb& adb, const std::string& socket);

/// Pushes and starts the agent, and returns its socket's name. `Code::unsupported` means that the device cannot run it.
Result<std::string> start_agent(const Adb& adb, Millis idle_timeout, const Cancel& cancel);

/// Tells every agent on the device to quit, whoever started it, and waits until they have. False if there was none.
Result<bool> stop_agents(const Adb& adb);

/// Kills the agents, for when they do not respond.
Result<> kill_agents(const Adb& adb);

/// The names of the device's listening abstract sockets.
Result<std::vector<std::string>> listening_sockets(const Adb& adb);

/// The error for when another tool is connected to UiAutomation, which allows only one client at a time.
Failure uiautomation_in_use();

}  // namespace tapsight
