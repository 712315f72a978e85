#pragma once

#include "base/json.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

struct AgentReply {
  Json header;
  std::string body;
};

/// A connection to a running agent.
class AgentLink {
 public:
  /// Connects to an agent's socket. If no agent listens there, the result is a link that is not open.
  static Result<AgentLink> open(const Adb& adb, const std::string& socket);

  /// Whether the link is open at both ends.
  bool is_open();

  /// Sends a request and waits for the reply. A failure closes the link, so the agent drops the request and any touch.
  Result<AgentReply> call(const Json& request, Millis timeout, const Cancel* cancel);

 private:
  Fd m_socket;
  MessageReader m_reader{'\n', size_t{128} << 20U};
};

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
