#include "platforms/webdriver/remote_session.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>

#include "base/text.hpp"
#include "protocols/w3c/capabilities.hpp"

namespace tapsight {

void to_json(Json& json, const SessionConfig& config) {
  json = {{"url", config.url},
          {"ca_file", config.https.ca_file},
          {"proxy", config.https.proxy},
          {"no_proxy", config.https.no_proxy},
          {"capabilities", config.capabilities}};
}

void from_json(const Json& json, SessionConfig& config) {
  config = {
      json.at("url"), {json.at("ca_file"), text_at(json, "proxy"), text_at(json, "no_proxy")}, json.at("capabilities")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SessionInfo, id, platform, system, devtools, name)

namespace {

constexpr int k_record_version = 2;
constexpr Millis k_server_timeout = 60s;
/// A cloud may queue the request, and Appium may build or install its helpers.
constexpr Millis k_start_timeout = 10min;

Path record_path(const Path& folder) {
  return folder / "webdriver.json";
}

Json load_record(const Path& folder) {
  Json record = parse_json(read_file(record_path(folder), size_t{32} << 20U).value_or(""));
  return member(record, "version") == k_record_version ? record : Json();
}

}  // namespace

RemoteSession::RemoteSession(std::string device, Path folder, SessionConfig config, WebDriverClient link)
    : m_device(std::move(device)), m_folder(std::move(folder)), m_config(std::move(config)), m_link(std::move(link)) {}

Result<RemoteSession> RemoteSession::from_config(const std::string& device, const Path& folder,
                                                 const SessionConfig& config) {
  const std::optional<ServerUrl> url = ServerUrl::parse(config.url);
  if (!url) {  // The message leaves out the URL, since it may hold a password.
    return fail(Code::usage, "the server's URL is not an http or https URL without a query",
                "write it like http://127.0.0.1:4723 or https://USER:KEY@HOST/wd/hub, with %2F for a / in the key");
  }
  return RemoteSession(
      device, folder, config,
      WebDriverClient(*url, "the WebDriver server", "check its URL, or start a local one: tapsight server start",
                      Credentials(*url, config.capabilities), config.https));
}

Result<RemoteSession> RemoteSession::start(const std::string& device, const Path& folder, const SessionConfig& config,
                                           const Cancel& cancel) {
  RemoteSession session = TRY(from_config(device, folder, config));
  const W3cReply reply =
      TRY(session.m_link.call("/session", {{"capabilities", config.capabilities}}, k_start_timeout, cancel)
              .map_error(mark_no_input_sent));
  session.m_info.id = text_at(reply.value, "sessionId");
  if (!reply.error.empty() || session.m_info.id.empty()) {
    // Only "session not created" guarantees that no session was left running.
    const Code code = reply.error == "session not created" ? Code::no_device : Code::device_unavailable;
    const std::string cause = reply.message.empty() ? "its answer has no W3C session id" : reply.message;
    const Failure refusal =
        fail(code, "the server started no session: " + quote(cut(normalize_space(cause), 500)),
             reply.error == "unknown command" ? "check the URL's path: some servers want /wd/hub, and others none"
                                              : "check the capabilities, and the server's drivers and devices");
    // A Selenium grid that cannot reach one of its machines says so only in the message. A retry may succeed.
    return as_transient(refusal, reply.message.find("ConnectException") != std::string::npos);
  }
  if (const Result<> saved =
          session.fill_info(member(reply.value, "capabilities")).and_then([&] { return session.save(); });
      !saved) {
    std::ignore = session.end(cancel);
    return Failure(saved.error());
  }
  return session;
}

Result<> RemoteSession::fill_info(const Json& granted) {
  const auto capability = [&](const std::string& name) {
    const Json requested = requested_capability(m_config.capabilities, name.c_str());
    const std::string unprefixed_name = name.substr(name.find(':') + 1);  // Appium answers without its prefix.
    const std::string text = text_at(granted, granted.contains(name) ? name.c_str() : unprefixed_name.c_str());
    return text.empty() && requested.is_string() ? requested.get<std::string>() : text;
  };
  m_info.system = fold_case(capability("platformName"));
  const bool phone = m_info.system == "android" || m_info.system == "ios";
  if (phone && requested_capability(m_config.capabilities, "browserName").is_null()) {
    m_info.platform = m_info.system == "ios" ? "ios" : "android";
    m_info.name = fmt::format("{} {} {}", capability("platformName"), capability("appium:platformVersion"),
                              capability("appium:udid"));
  } else if (!capability("browserName").empty()) {
    m_info.name =
        fmt::format("{} {} on {}", capability("browserName"), capability("browserVersion"), capability("platformName"));
    if (granted.contains("msedge") || granted.contains("chrome")) {
      m_info.devtools = granted.contains("msedge") ? "/ms/cdp/execute" : "/goog/cdp/execute";
    }
  } else {
    return fail(Code::unsupported, "that session is not of a browser, Android or iOS, so it was ended",
                "set browserName, or platformName to Android or iOS");
  }
  m_info.name = cut(normalize_space(m_link.credentials().redacted(m_info.name)), 100);
  return {};
}

// The file holds credentials, so it is not written with `write_file`, whose permissions depend on the umask.
Result<> RemoteSession::save() const {
  const Path draft = m_folder / "webdriver.draft";
  const Fd file = open_file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  const Json record = {{"version", k_record_version}, {"plan", m_config}, {"facts", m_info}};
  if (!file || write_all(file.get(), json_line(record), after(10s)) != Io::done ||
      std::rename(draft.c_str(), record_path(m_folder).c_str()) != 0) {
    const int cause = errno;
    remove_path(draft);
    return fail_errno("write " + display_path(record_path(m_folder)), cause);
  }
  return {};
}

Result<RemoteSession> RemoteSession::load(const std::string& device, const Path& folder) {
  const Json record = load_record(folder);
  SessionConfig config;
  SessionInfo info;
  if (!read_member(record, "plan", config) || !read_member(record, "facts", info)) {
    forget(folder);
    return fail(Code::no_device, device + " has no session",
                "tapsight session start --server-url URL --caps FILE --device " + shell_quote(device));
  }
  RemoteSession session = TRY(from_config(device, folder, config));
  session.m_info = std::move(info);
  return session;
}

bool RemoteSession::is_saved_in(const Path& folder) {
  return std::filesystem::exists(record_path(folder));
}

void RemoteSession::forget(const Path& folder) {
  remove_path(record_path(folder));
}

bool RemoteSession::is_current() const {
  return text_at(member(load_record(m_folder), "facts"), "id") == m_info.id;
}

std::string RemoteSession::session_path(const std::string& path) const {
  return "/session/" + percent_encoded(m_info.id, "-_") + path;
}

Result<W3cReply> RemoteSession::attempt(const std::string& path, const Json& body, const Cancel& cancel,
                                        Millis duration) {
  m_last_call = Clock::now();
  W3cReply reply = TRY(m_link.call(session_path(path), body, k_server_timeout + duration, cancel));
  if (reply.error == "invalid session id") {
    // ChromeDriver also gives this error when the browser dies in the middle of the request.
    const bool midway = reply.message.find("session deleted") != std::string::npos;
    return fail(Code::no_device, "the session has expired, or its server has ended it",
                "start another like it: tapsight session restart --device " + shell_quote(m_device),
                midway ? Sent::unknown : Sent::no);
  }
  return reply;
}

Result<Json> RemoteSession::ask(const std::string& path, const Json& body, const Cancel& cancel) {
  return value_of(attempt(path, body, cancel));
}

Result<> RemoteSession::send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration) {
  return m_link.result_of_input(attempt(path, body, cancel, duration));
}

Result<> RemoteSession::act(const Json& actions, const Cancel& cancel, Millis duration) {
  Result<W3cReply> reply = attempt("/actions", actions, cancel, duration);
  if (reply && !reply->error.empty()) {  // With no reply, the server is still busy and will release input itself.
    std::ignore = m_link.remove(session_path("/actions"), 5s, cancel);
  }
  return m_link.result_of_input(std::move(reply));
}

Result<> RemoteSession::check(const Cancel& cancel) {
  TRY(attempt("/timeouts", nullptr, cancel).map_error(mark_no_input_sent));
  return {};
}

Result<> RemoteSession::end(const Cancel& cancel) const {
  W3cReply reply = TRY(m_link.remove(session_path(""), 30s, cancel).map_error(mark_no_input_sent));
  if (reply.error != "invalid session id") {
    TRY(value_of(std::move(reply)));
  }
  return {};
}

}  // namespace tapsight
