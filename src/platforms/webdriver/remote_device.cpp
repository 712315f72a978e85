#include "platforms/webdriver/remote_device.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "protocols/w3c/w3c_actions.hpp"

namespace tapsight {
namespace {

/// Appium ends a session after 60 s without a request, which an agent may well spend thinking.
constexpr Millis k_keep_alive_interval = 20s;

/// Converts quarter turns between `Orientation` and the server, in either direction. iOS counts them the other way.
int quarter_turns(int turns, const SessionInfo& info) {
  return ((info.system == "ios" ? -turns : turns) % 4 + 4) % 4;
}

}  // namespace

Result<std::string> RemoteDevice::capture(bool /*full*/, const Cancel& cancel) {
  return m_session.ask("/screenshot", nullptr, cancel).map(decode_w3c_screenshot);
}

bool RemoteDevice::idle(Instant until, const Cancel& wake) {
  if (!passed(until) && passed(m_session.last_call() + k_keep_alive_interval)) {
    std::ignore = m_session.check(wake);  // The next command reports any failure.
  }
  wake.wait_until(until);
  return m_session.is_current();
}

void RemoteDevice::shut_down() {
  if (m_ends_session) {
    std::ignore = m_session.end(Cancel());
    RemoteSession::forget(m_session.folder());
  }
}

Result<> RemoteDevice::paste(std::string_view text, const Cancel& cancel) {
  report(Report::Kind::note, "this session cannot reach the clipboard, so the text was typed");
  return type(text, cancel);
}

Result<Orientation> RemoteDevice::orientation() {
  const double angle = number_at(TRY(m_session.ask("/rotation", nullptr, Cancel())), "z");
  return static_cast<Orientation>(quarter_turns(rounded(angle / 90), m_session.info()));
}

Result<> RemoteDevice::turn(Orientation wanted, const Cancel& cancel) {
  const int angle = 90 * quarter_turns(static_cast<int>(wanted), m_session.info());
  const W3cReply reply = TRY(m_session.attempt("/rotation", {{"x", 0}, {"y", 0}, {"z", angle}}, cancel));
  return wait_for_orientation(wanted, cancel, reply.error.empty() ? 3s : 0s);
}

Result<> RemoteDevice::play(const TouchPath& path, double scale, const Cancel& cancel) {
  if (!path.lands || !path.lifts) {
    return fail(Code::unsupported, "a WebDriver session cannot keep a finger down between commands",
                "use drag or long-press");
  }
  return m_session.act(w3c_actions(with_points(path, [&](Point point) { return point * scale; })), cancel,
                       path.duration());
}

Result<> RemoteDevice::type_keys(std::string_view text, const Cancel& cancel) {
  if (RE2::PartialMatch(std::string(text), R"([\x{E000}-\x{E05D}])")) {
    return fail(Code::unsupported, "WebDriver takes the characters U+E000 to U+E05D for keys", "leave them out");
  }
  return m_session.act(w3c_typing(text), cancel, text.size() * 50ms);
}

Json RemoteDevice::driver_call(std::string_view method, const Json& options) {
  return {{"script", fmt::format("mobile: {}", method)},
          {"args", options.is_null() ? Json::array() : Json::array({options})}};
}

Result<Json> RemoteDevice::query_driver(std::string_view method, const Json& options, const Cancel& cancel) {
  return m_session.ask("/execute/sync", driver_call(method, options), cancel);
}

Result<> RemoteDevice::send_to_driver(std::string_view method, const Json& options, const Cancel& cancel,
                                      Millis duration) {
  return m_session.send("/execute/sync", driver_call(method, options), cancel, duration);
}

Result<> RemoteDevice::open_with_request(const std::string& target, const std::string& path, const Json& body,
                                         const Cancel& cancel) {
  const W3cReply reply = TRY(m_session.attempt(path, body, cancel));
  if (reply.error.empty()) {
    return {};
  }
  return fail(
      Code::open_failed,
      fmt::format("could not open {}: {}", quote(cut(target, 200)), quote(cut(normalize_space(reply.message), 300))),
      "check that the device has that app, or can reach that address", reply.error == "timeout" ? Sent::yes : Sent::no);
}

Result<> RemoteDevice::change_app_by_driver(const AppChange& change, const char* id_parameter,
                                            const char* path_parameter, const Cancel& cancel) {
  using Kind = AppChange::Kind;
  if (change.kind == Kind::reset_permissions) {
    return device_cannot("reset permissions", "install the app again, or use app revoke");
  }
  if (change.kind == Kind::install) {
    return send_to_driver("installApp", {{path_parameter, change.app}}, cancel, 5min);
  }
  static const std::map<Kind, const char*> methods = {
      {Kind::stop, "terminateApp"}, {Kind::clear, "clearApp"}, {Kind::uninstall, "removeApp"}};
  return send_to_driver(methods.at(change.kind), {{id_parameter, change.app}}, cancel);
}

std::vector<std::string> RemoteDevice::app_names(const Json& listed) {
  std::vector<std::string> names;
  for (const auto& item : listed.items()) {
    names.push_back(item.value().is_string() ? item.value().get<std::string>() : item.key());
  }
  return names;
}

Failure RemoteDevice::no_such_key() {
  return fail(Code::unsupported, "this session has no such button", "use what is on the screen: tapsight ui");
}

std::unique_ptr<RemoteDevice> remote_device(RemoteSession session) {
  const std::string platform = session.info().platform;
  if (platform == "android") {
    return remote_android_app(std::move(session));
  }
  return platform == "ios" ? remote_ios_app(std::move(session)) : remote_browser(std::move(session));
}

}  // namespace tapsight
