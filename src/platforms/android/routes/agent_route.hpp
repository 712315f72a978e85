#pragma once

#include "platforms/android/routes/agent_process.hpp"
#include "protocols/uiautomator/agent_client.hpp"

namespace tapsight {

/// The fast route, which sends requests to the agent of agents/android. It starts the agent when needed.
class AgentRoute final : public AgentClient {
 public:
  AgentRoute(const Adb& adb, Millis idle_timeout) : m_adb(adb), m_idle_timeout(idle_timeout) {}

  /// The agent's socket, if an agent has been started. The next process can reuse it.
  std::string socket;

  /// Connects to the agent, and starts it if needed. `Code::unsupported` means that the device cannot run the agent.
  Result<> connect(const Cancel& cancel);

  /// Returns whether the agent responds. This never starts the agent.
  Result<bool> ping(const Cancel& cancel);

 private:
  Result<AgentReply> call(const Json& request, Millis timeout, const Cancel& cancel);
  Result<bool> reconnect();
  Result<AgentReply> query(const Json& request, Millis duration, const Cancel& cancel) override;
  Result<> send_input(const Json& request, Millis duration, const Cancel& cancel) override;

  const Adb& m_adb;
  Millis m_idle_timeout;
};

}  // namespace tapsight
