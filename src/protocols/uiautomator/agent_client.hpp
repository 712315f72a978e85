#pragma once

#include "protocols/uiautomator/agent_link.hpp"
#include "protocols/uiautomator/route.hpp"

namespace tapsight {

/// The requests that the agent of agents/android takes. A subclass starts the agent, and handles a broken link.
class AgentClient : public Route {
 public:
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

 protected:
  /// Sends a request that changes nothing.
  virtual Result<AgentReply> query(const Json& request, Millis duration, const Cancel& cancel) = 0;
  virtual Result<> send_input(const Json& request, Millis duration, const Cancel& cancel) = 0;

  AgentLink m_link;
};

/// Fails if the agent has refused the request, or has failed.
Result<> check_agent_reply(const Json& header, Sent sent, const std::string& hint);

/// Converts a path to the agent's list of touch events.
Json agent_events(const TouchPath& path);

/// Returns one video frame, over a link that serves nothing else. Empty if the agent has no picture.
std::string agent_frame(AgentLink& link, double scale, const Cancel& stop);

}  // namespace tapsight
