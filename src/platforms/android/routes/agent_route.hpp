#pragma once

#include "platforms/android/routes/agent_link.hpp"
#include "platforms/android/routes/route.hpp"

namespace tapsight {

/// The fast route: requests to the agent of agents/android, which is started whenever it does not run.
class AgentRoute final : public Route {
 public:
  AgentRoute(const Adb& adb, Millis idle_time) : m_adb(adb), m_idle_time(idle_time) {}

  /// Where the agent listens, if one has been started. Another process can carry on with it.
  std::string socket;

  /// The code `unsupported` says that this device cannot run the agent.
  Result<> connect(const Cancel& cancel);

  /// Whether the agent runs, without starting it.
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
  Result<AgentReply> call(const Json& request, Millis limit, const Cancel& cancel);
  Result<bool> reconnect();
  Result<AgentReply> ask(const Json& request, Millis time, const Cancel& cancel);
  Result<> send_input(const Json& request, Millis time, const Cancel& cancel);

  const Adb& m_adb;
  Millis m_idle_time;
  AgentLink m_link;
};

/// A path as the agent plays it.
Json agent_events(const TouchPath& path);

}  // namespace tapsight
