#include "platforms/ios/wda/runner.hpp"

#include "base/text.hpp"
#include "protocols/w3c/w3c_actions.hpp"
#include "protocols/xcuitest/runner_client.hpp"

namespace tapsight {
namespace {

constexpr Millis k_runner_timeout = 60s;

}  // namespace

Result<Runner> Runner::at(const std::string& url) {
  return Runner(TRY(WebDriverClient::to(url, "WebDriverAgent", "start it and forward its port: tapsight ios --help")));
}

Result<Json> Runner::get(const std::string& path, const Cancel& cancel, Millis max_wait) const {
  return m_link.result_of_query(m_link.call(path, nullptr, max_wait, cancel));
}

// A new session would end any other client's session, so an existing one is shared.
Result<> Runner::join_session(const Cancel& cancel) {
  std::string id = TRY(m_link.call("/status", nullptr, k_runner_timeout, cancel)).session;
  const bool is_new = id.empty();
  if (is_new) {
    const Json request = {{"capabilities", {{"alwaysMatch", Json::object()}}}};
    id = text_at(TRY(m_link.value_of(TRY(m_link.call("/session", request, k_runner_timeout, cancel)))), "sessionId");
  }
  m_session = "/session/" + percent_encoded(id, "-");
  if (is_new) {
    TRY(m_link.call(m_session + "/appium/settings", runner_settings(), k_runner_timeout, cancel));
  }
  return {};
}

Result<W3cReply> Runner::attempt(const std::string& path, const Json& body, const Cancel& cancel, Millis max_wait) {
  if (!m_session.empty()) {
    Result<W3cReply> reply = m_link.call(m_session + path, body, max_wait, cancel);
    if (!reply || reply->error != "invalid session id") {
      return reply;
    }
  }
  TRY(join_session(cancel).map_error(mark_no_input_sent));
  return m_link.call(m_session + path, body, max_wait, cancel);
}

Result<Json> Runner::ask(const std::string& path, const Json& body, const Cancel& cancel) {
  return m_link.result_of_query(attempt(path, body, cancel));
}

Result<> Runner::send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration) {
  return m_link.result_of_input(attempt(path, body, cancel, k_runner_timeout + duration));
}

Result<> Runner::send_without_session(const std::string& path, const Cancel& cancel) const {
  return m_link.result_of_input(m_link.call(path, Json::object(), k_runner_timeout, cancel));
}

Result<> Runner::touch(const TouchPath& path, const Cancel& cancel) {
  if (!path.lands || !path.lifts) {
    return fail(Code::unsupported, "WebDriverAgent cannot keep a finger down between commands",
                "use drag or long-press");
  }
  return send("/actions", w3c_actions(path), cancel, path.duration());
}

}  // namespace tapsight
