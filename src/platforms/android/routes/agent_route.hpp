#pragma once

#include "platforms/android/routes/agent_link.hpp"
#include "platforms/android/routes/route.hpp"

namespace tapsight {

/// The fast route, which sends requests to the agent of agents/android. It starts the agent when needed.
class AgentRoute final : public Route {
 public:
  AgentRoute(const Adb& adb, Millis idle_timeout) : m_adb(adb), m_idle_timeout(idle_timeout) {}

  /// The agent's socket, if an agent has been started. The next process can reuse it.
  std::string socket;

  /// Connects to the agent, and starts it if needed. `Code::unsupported` means that the device cannot run the agent.
  Result<> connect(const Cancel& cancel);

  /// Returns whether the agent responds. This never starts the agent.
  Result<bool> ping(const Cancel& cancel);

  Result<NativeReading> read(const ReadRequest& request, bool after_input, Instant deadline,
                             const Cancel& cancel) override;
  Result<> touch(const TouchPath& path, const Cancel& cancel) override;
  void abandon_touch() override;
  Result<> type(std::string_view text, const Cancel& cancel) override;
  Result<> paste(std::string_view text, const Cancel& cancel) override;
  void clear_clipboard();
  Result<> press(Key key, const Cancel& cancel) override;
  Result<std::string> capture(double scale, const Cancel& cancel) override;
  Result<Json> call_kit(const std::string& package, std::string_view method, std::string_view argument,
                        const Cancel& cancel) override;

 private:
  Result<AgentReply> call(const Json& request, Millis timeout, const Cancel& cancel);
  Result<bool> reconnect();
  Result<AgentReply> query(const Json& request, Millis duration, const Cancel& cancel);
  Result<> send_input(const Json& request, Millis duration, const Cancel& cancel);

  const Adb& m_adb;
  Millis m_idle_timeout;
  AgentLink m_link;
};

/// Converts a path to the agent's list of touch events.
Json agent_events(const TouchPath& path);

}  // namespace tapsight
