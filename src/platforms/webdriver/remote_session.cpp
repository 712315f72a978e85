#include "platforms/webdriver/remote_session.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>

#include "base/text.hpp"
#include "protocols/w3c/capabilities.hpp"

namespace tapsight {

void to_json(Json& json, const SessionPlan& plan) {
  json = {{"url", plan.url},
          {"ca_file", plan.https.ca_file},
          {"proxy", plan.https.proxy},
          {"no_proxy", plan.https.no_proxy},
          {"capabilities", plan.capabilities}};
}

void from_json(const Json& json, SessionPlan& plan) {
  plan = {
      json.at("url"), {json.at("ca_file"), text_at(json, "proxy"), text_at(json, "no_proxy")}, json.at("capabilities")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SessionFacts, id, platform, system, devtools, name)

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
  if (const Json& platform = member(member(record, "facts"), "platform");
      member(record, "version") == 1 && platform.is_number()) {
    record["facts"]["platform"] = platform == 0 ? "android" : platform == 1 ? "ios" : "web";
    record["version"] = k_record_version;
  }
  return member(record, "version") == k_record_version ? record : Json();
}

}  // namespace

RemoteSession::RemoteSession(std::string device, Path folder, SessionPlan plan, W3cLink link)
    : m_device(std::move(device)), m_folder(std::move(folder)), m_plan(std::move(plan)), m_link(std::move(link)) {}

Result<RemoteSession> RemoteSession::linked(const std::string& device, const Path& folder, const SessionPlan& plan) {
  const std::optional<ServerUrl> url = ServerUrl::parse(plan.url);
  if (!url) {  // The message leaves out the URL, since it may hold a password.
    return fail(Code::usage, "the server's URL is not an http or https URL without a query",
                "write it like http://127.0.0.1:4723 or https://USER:KEY@HOST/wd/hub, with %2F for a / in the key");
  }
  return RemoteSession(
      device, folder, plan,
      W3cLink(*url, "the WebDriver server", "check its URL, or start a local one: tapsight server start",
              Credentials(*url, plan.capabilities), plan.https));
}

Result<RemoteSession> RemoteSession::start(const std::string& device, const Path& folder, const SessionPlan& plan,
                                           const Cancel& cancel) {
  RemoteSession session = TRY(linked(device, folder, plan));
  const W3cReply reply =
      TRY(session.m_link.call("/session", {{"capabilities", plan.capabilities}}, k_start_timeout, cancel)
              .map_error(as_not_sent));
  session.m_facts.id = text_at(reply.value, "sessionId");
  if (!reply.error.empty() || session.m_facts.id.empty()) {
    // Only "session not created" guarantees that no session was left running.
    const Failure refusal =
        fail(reply.error == "session not created" ? Code::no_device : Code::device_unavailable,
             "the server started no session: " +
                 quote(cut(squash(reply.message.empty() ? "its answer has no W3C session id" : reply.message), 500)),
             reply.error == "unknown command" ? "check the URL's path: some servers want /wd/hub, and others none"
                                              : "check the capabilities, and the server's drivers and devices");
    // A grid has no code for a node that it cannot reach.
    return as_passing(refusal, reply.message.find("ConnectException") != std::string::npos);
  }
  if (const Result<> kept = session.learn(member(reply.value, "capabilities")).and_then([&] { return session.save(); });
      !kept) {
    std::ignore = session.end(cancel);
    return Failure(kept.error());
  }
  return session;
}

Result<> RemoteSession::learn(const Json& granted) {
  const auto said = [&](const std::string& name) {
    const Json asked = requested_capability(m_plan.capabilities, name.c_str());
    const std::string bare = name.substr(name.find(':') + 1);  // Appium answers without its prefix.
    const std::string text = text_at(granted, granted.contains(name) ? name.c_str() : bare.c_str());
    return text.empty() && asked.is_string() ? asked.get<std::string>() : text;
  };
  m_facts.system = fold(said("platformName"));
  const bool phone = m_facts.system == "android" || m_facts.system == "ios";
  if (phone && requested_capability(m_plan.capabilities, "browserName").is_null()) {
    m_facts.platform = m_facts.system == "ios" ? "ios" : "android";
    m_facts.name = fmt::format("{} {} {}", said("platformName"), said("appium:platformVersion"), said("appium:udid"));
  } else if (!said("browserName").empty()) {
    m_facts.name = fmt::format("{} {} on {}", said("browserName"), said("browserVersion"), said("platformName"));
    m_facts.devtools = granted.contains("msedge")   ? "/ms/cdp/execute"
                       : granted.contains("chrome") ? "/goog/cdp/execute"
                                                    : "";
  } else {
    return fail(Code::unsupported, "that session is not of a browser, Android or iOS, so it was ended",
                "set browserName, or platformName to Android or iOS");
  }
  m_facts.name = cut(squash(m_link.credentials().redacted(m_facts.name)), 100);
  return {};
}

// `write_file` would leave it to the umask who may read the file.
Result<> RemoteSession::save() const {
  const Path draft = m_folder / "webdriver.draft";
  const Fd file = open_file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  const Json record = {{"version", k_record_version}, {"plan", m_plan}, {"facts", m_facts}};
  if (!file || write_all(file.get(), json_line(record), after(10s)) != Io::done ||
      std::rename(draft.c_str(), record_path(m_folder).c_str()) != 0) {
    const int cause = errno;
    remove_path(draft);
    return fail_errno("write " + file_label(record_path(m_folder)), cause);
  }
  return {};
}

Result<RemoteSession> RemoteSession::load(const std::string& device, const Path& folder) {
  const Json record = load_record(folder);
  SessionPlan plan;
  SessionFacts facts;
  if (!read_member(record, "plan", plan) || !read_member(record, "facts", facts)) {
    forget(folder);
    return fail(Code::no_device, device + " has no session",
                "tapsight session start --server-url URL --caps FILE --device " + shell_word(device));
  }
  RemoteSession session = TRY(linked(device, folder, plan));
  session.m_facts = std::move(facts);
  return session;
}

bool RemoteSession::is_saved_in(const Path& folder) {
  return std::filesystem::exists(record_path(folder));
}

void RemoteSession::forget(const Path& folder) {
  remove_path(record_path(folder));
}

bool RemoteSession::is_current() const {
  return text_at(member(load_record(m_folder), "facts"), "id") == m_facts.id;
}

std::string RemoteSession::route(const std::string& path) const {
  return "/session/" + percent_encoded(m_facts.id, "-_") + path;
}

Result<W3cReply> RemoteSession::attempt(const std::string& path, const Json& body, const Cancel& cancel,
                                        Millis duration) {
  m_last_call = Clock::now();
  W3cReply reply = TRY(m_link.call(route(path), body, k_server_timeout + duration, cancel));
  if (reply.error == "invalid session id") {
    // ChromeDriver also gives this error when the browser dies in the middle of the request.
    const bool midway = reply.message.find("session deleted") != std::string::npos;
    return fail(Code::no_device, "the session has expired, or its server has ended it",
                "start another like it: tapsight session restart --device " + shell_word(m_device),
                midway ? Sent::unknown : Sent::no);
  }
  return reply;
}

Result<Json> RemoteSession::value_of(Result<W3cReply> reply) const {
  return (reply ? m_link.value_of(*std::move(reply)) : Failure(reply.error())).map_error(as_not_sent);
}

Result<Json> RemoteSession::ask(const std::string& path, const Json& body, const Cancel& cancel) {
  return value_of(attempt(path, body, cancel));
}

Result<> RemoteSession::send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration) {
  return m_link.input_outcome(attempt(path, body, cancel, duration));
}

Result<> RemoteSession::act(const Json& actions, const Cancel& cancel, Millis duration) {
  Result<W3cReply> reply = attempt("/actions", actions, cancel, duration);
  if (reply && !reply->error.empty()) {  // With no reply, the server is still busy and will release input itself.
    std::ignore = m_link.remove(route("/actions"), 5s, cancel);
  }
  return m_link.input_outcome(std::move(reply));
}

Result<> RemoteSession::check(const Cancel& cancel) {
  TRY(attempt("/timeouts", nullptr, cancel).map_error(as_not_sent));
  return {};
}

Result<> RemoteSession::end(const Cancel& cancel) const {
  W3cReply reply = TRY(m_link.remove(route(""), 30s, cancel).map_error(as_not_sent));
  TRY(reply.error == "invalid session id" ? Json() : value_of(std::move(reply)));
  return {};
}

}  // namespace tapsight
