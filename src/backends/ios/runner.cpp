#include "backends/ios/runner.hpp"

#include "backends/webdriver/w3c_actions.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr Millis k_runner_patience = 60s;

}  // namespace

Result<Runner> Runner::at(const std::string& url) {
  return Runner(TRY(W3cLink::to(url, "WebDriverAgent", "start it and forward its port: tapsight ios --help")));
}

Result<Json> Runner::get(const std::string& path, const Cancel& cancel, Millis patience) const {
  return m_link.call(path, nullptr, patience, cancel)
      .and_then([&](W3cReply reply) { return m_link.value_of(std::move(reply)); })
      .map_error(without_input);
}

// The engine waits by itself, and an endless animation would cost seconds for each call. Without the last, a session
// that names an app would be read through a system alert.
Json runner_settings() {
  return {{"settings", {{"waitForIdleTimeout", 0}, {"animationCoolOffTimeout", 0}, {"respectSystemAlerts", true}}}};
}

// A new session would end that of whoever else uses the runner, so one that is there is shared.
Result<> Runner::join_session(const Cancel& cancel) {
  std::string id = TRY(m_link.call("/status", nullptr, k_runner_patience, cancel)).session;
  const bool own = id.empty();
  if (own) {
    const Json request = {{"capabilities", {{"alwaysMatch", Json::object()}}}};
    id = text_at(TRY(m_link.value_of(TRY(m_link.call("/session", request, k_runner_patience, cancel)))), "sessionId");
  }
  m_session = "/session/" + percent_encoded(id, "-");
  if (own) {
    TRY(m_link.call(m_session + "/appium/settings", runner_settings(), k_runner_patience, cancel));
  }
  return {};
}

Result<W3cReply> Runner::attempt(const std::string& path, const Json& body, const Cancel& cancel, Millis patience) {
  if (!m_session.empty()) {
    Result<W3cReply> reply = m_link.call(m_session + path, body, patience, cancel);
    if (!reply || reply->error != "invalid session id") {
      return reply;
    }
  }
  TRY(join_session(cancel).map_error(without_input));
  return m_link.call(m_session + path, body, patience, cancel);
}

Result<Json> Runner::ask(const std::string& path, const Json& body, const Cancel& cancel) {
  return attempt(path, body, cancel)
      .and_then([&](W3cReply reply) { return m_link.value_of(std::move(reply)); })
      .map_error(without_input);
}

Result<Json> Runner::look_up(const std::string& path, const Cancel& cancel) {
  W3cReply reply = TRY(attempt(path, nullptr, cancel).map_error(without_input));
  return reply.error.empty() ? std::move(reply.value) : Json();
}

Result<> Runner::send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration) {
  return m_link.input_outcome(attempt(path, body, cancel, k_runner_patience + duration));
}

Result<> Runner::send_without_session(const std::string& path, const Cancel& cancel) const {
  return m_link.input_outcome(m_link.call(path, Json::object(), k_runner_patience, cancel));
}

Result<> Runner::touch(const TouchPath& path, const Cancel& cancel) {
  if (!path.lands || !path.lifts) {
    return fail(Code::unsupported, "WebDriverAgent cannot keep a finger down between commands",
                "use drag or long-press");
  }
  return send("/actions", w3c_actions(path), cancel, path.duration());
}

}  // namespace tapsight
