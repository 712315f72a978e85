#include "backends/webdriver/remote_session.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>

#include "backends/webdriver/capabilities.hpp"
#include "base/text.hpp"

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SessionPlan, url, ca_file, capabilities)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SessionFacts, id, platform, system, devtools, name)

namespace {

constexpr int k_record_version = 1;
constexpr Millis k_server_patience = 60s;
/// A cloud may queue the request, and Appium may build or install its helpers.
constexpr Millis k_start_patience = 10min;

Path record_path(const Path& folder) {
  return folder / "webdriver.json";
}

Json load_record(const Path& folder) {
  Json record = parse_json(read_file(record_path(folder), size_t{32} << 20U).value_or(""));
  return member(record, "version") == k_record_version ? record : Json();
}

}  // namespace

RemoteSession::RemoteSession(std::string device, Path folder, SessionPlan plan, W3cLink link)
    : m_device(std::move(device)), m_folder(std::move(folder)), m_plan(std::move(plan)), m_link(std::move(link)) {}

Result<RemoteSession> RemoteSession::linked(const std::string& device, const Path& folder, const SessionPlan& plan) {
  const std::optional<ServerUrl> url = ServerUrl::parse(plan.url);
  if (!url) {  // It is not repeated, since it may hold a password.
    return fail(Code::usage, "the server's URL is not an http or https URL without a query",
                "write it like http://127.0.0.1:4723 or https://USER:KEY@HOST/wd/hub, with %2F for a / in the key");
  }
  return RemoteSession(
      device, folder, plan,
      W3cLink(*url, "the WebDriver server", "check its URL, or start a local one: tapsight server start",
              Credentials(*url, plan.capabilities), plan.ca_file));
}

Result<RemoteSession> RemoteSession::start(const std::string& device, const Path& folder, const SessionPlan& plan,
                                           const Cancel& cancel) {
  RemoteSession session = TRY(linked(device, folder, plan));
  const W3cReply reply =
      TRY(session.m_link.call("/session", {{"capabilities", plan.capabilities}}, k_start_patience, cancel)
              .map_error(without_input));
  session.m_facts.id = text_at(reply.value, "sessionId");
  if (!reply.error.empty() || session.m_facts.id.empty()) {
    // Only that answer makes it certain that no session was left running.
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
    m_facts.platform = m_facts.system == "ios" ? Platform::ios : Platform::android;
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
  m_facts.name = cut(squash(m_link.credentials().hidden_in(m_facts.name)), 100);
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

bool RemoteSession::is_kept_in(const Path& folder) {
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
  W3cReply reply = TRY(m_link.call(route(path), body, k_server_patience + duration, cancel));
  if (reply.error == "invalid session id") {
    // ChromeDriver says so too of a browser that died in the middle of the request.
    const bool midway = reply.message.find("session deleted") != std::string::npos;
    return fail(Code::no_device, "the session has expired, or its server has ended it",
                "start another like it: tapsight session restart --device " + shell_word(m_device),
                midway ? Sent::unknown : Sent::no);
  }
  return reply;
}

Result<Json> RemoteSession::value_of(Result<W3cReply> reply) const {
  return (reply ? m_link.value_of(*std::move(reply)) : Failure(reply.error())).map_error(without_input);
}

Result<Json> RemoteSession::ask(const std::string& path, const Json& body, const Cancel& cancel) {
  return value_of(attempt(path, body, cancel));
}

Result<> RemoteSession::send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration) {
  return m_link.input_outcome(attempt(path, body, cancel, duration));
}

Result<> RemoteSession::act(const Json& actions, const Cancel& cancel, Millis duration) {
  Result<W3cReply> reply = attempt("/actions", actions, cancel, duration);
  if (reply && !reply->error.empty()) {  // Without a reply, the server is still at work, and will lift them itself.
    std::ignore = m_link.remove(route("/actions"), 5s, cancel);
  }
  return m_link.input_outcome(std::move(reply));
}

Result<> RemoteSession::check(const Cancel& cancel) {
  TRY(attempt("/timeouts", nullptr, cancel).map_error(without_input));
  return {};
}

Result<> RemoteSession::end(const Cancel& cancel) const {
  W3cReply reply = TRY(m_link.remove(route(""), 30s, cancel).map_error(without_input));
  TRY(reply.error == "invalid session id" ? Json() : value_of(std::move(reply)));
  return {};
}

}  // namespace tapsight
