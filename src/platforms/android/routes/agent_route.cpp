#include "platforms/android/routes/agent_route.hpp"

namespace tapsight {
namespace {

/// How long the agent may take beyond a request's own duration. A hung app costs 5 s for each query.
constexpr Millis k_agent_extra_time = 20s;

constexpr const char* k_without_agent_hint = "do without it: tapsight daemon stop, then set TAPSIGHT_ANDROID_AGENT=off";

}  // namespace

Result<bool> AgentRoute::reconnect() {
  if (!m_link.is_open() && !socket.empty()) {
    m_link = TRY(open_agent_link(m_adb, socket));
  }
  return m_link.is_open();
}

Result<> AgentRoute::connect(const Cancel& cancel) {
  if (TRY(reconnect())) {
    return {};
  }
  socket = TRY(start_agent(m_adb, m_idle_timeout, cancel));
  if (TRY(reconnect())) {
    return {};
  }
  TRY(kill_agents(m_adb));  // The agent holds the UiAutomation connection, which the stock commands need.
  return fail(Code::unsupported, "adbd may not connect to its socket");
}

Result<bool> AgentRoute::ping(const Cancel& cancel) {
  return TRY(reconnect()) && call({{"op", "ping"}}, 5s, cancel);
}

Result<AgentReply> AgentRoute::call(const Json& request, Millis timeout, const Cancel& cancel) {
  Result<AgentReply> reply = m_link.call(request, timeout, &cancel);
  if (!reply && reply.error().code == Code::timeout) {  // A hung agent blocks UiAutomation, and may act later.
    socket.clear();
    std::ignore = kill_agents(m_adb);
  }
  return reply;
}

Result<AgentReply> AgentRoute::query(const Json& request, Millis duration, const Cancel& cancel) {
  Result<AgentReply> reply = call(request, duration + k_agent_extra_time, cancel);
  if (!reply && reply.error().code == Code::device_unavailable) {  // The agent's idle timeout may just have ended it.
    TRY(connect(cancel));
    reply = call(request, duration + k_agent_extra_time, cancel);
  }
  if (reply) {
    TRY(check_agent_reply(reply->header, Sent::no, k_without_agent_hint));
  }
  return reply;
}

Result<> AgentRoute::send_input(const Json& request, Millis duration, const Cancel& cancel) {
  const Result<AgentReply> reply = call(request, duration + k_agent_extra_time, cancel);
  if (!reply) {
    return input_lost(reply.error());
  }
  return check_agent_reply(reply->header, Sent::unknown, k_without_agent_hint);
}

}  // namespace tapsight
