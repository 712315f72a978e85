#include "commands/session.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <sys/file.h>

#include "backends/catalog.hpp"
#include "backends/webdriver/capabilities.hpp"
#include "backends/webdriver/local_appium.hpp"
#include "backends/webdriver/remote_device.hpp"
#include "base/text.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

/// The id that --name or --device gives. Empty if neither is there.
Result<std::string> named_session(const Arguments& arguments) {
  if (!arguments.has("--name")) {
    return arguments.text("--device");
  }
  TRY(arguments.refuse({"--device"}, "beside --name"));
  if (!RE2::FullMatch(arguments.text("--name"), R"([\w.-]{1,64})")) {
    return arguments.misuse("a NAME is up to 64 letters, digits, dots, dashes and underscores");
  }
  return fmt::format("{}:{}", k_webdriver_device, arguments.text("--name"));
}

Result<std::string> session_device(const Arguments& arguments, Host& host) {
  return arguments.has("--name") ? named_session(arguments) : host.chosen_device(arguments);
}

/// Empty if the arguments ask for no server.
Result<std::string> chosen_server(const Arguments& arguments, Host& host) {
  const Path home = TRY(host.state_folder());
  if (arguments.has("--port")) {
    TRY(arguments.refuse({"--server-url"}, "beside --port"));
    return LocalAppium(home, TRY(port_option(arguments))).url();
  }
  if (arguments.has("--server-url")) {
    return arguments.text("--server-url").empty() ? arguments.misuse("--server-url is empty")
                                                  : Result<std::string>(arguments.text("--server-url"));
  }
  if (std::string url = environment_value("APPIUM_SERVER_URL"); !url.empty() || !arguments.has("--caps")) {
    return url;
  }
  const std::vector<LocalAppium> servers = LocalAppium::running(home);
  if (servers.empty()) {
    return fail(Code::device_unavailable, "--caps needs a server, and no local one is running",
                "tapsight server start, or add --server-url URL");
  }
  return servers.size() == 1 ? Result<std::string>(servers[0].url())
                             : arguments.misuse("several local servers are running; choose one with --port");
}

Reply describe_session(const std::string& id, const RemoteSession& session, const std::string& state) {
  const SessionFacts& facts = session.facts();
  const ServerUrl& server = session.server();
  Reply reply{fmt::format("{} {}: {} at {}", id, state, escape(facts.name), server.origin()),
              {{"deviceId", id},
               {"platform", platform_name(facts.platform)},
               {"name", facts.name},
               {"server", server.origin()},
               {"sessionId", facts.id}}};
  if (!server.secure && !server.credentials.empty() &&
      !RE2::FullMatch(server.host, R"(localhost|127(\.\d+){3}|\[::1\])")) {
    reply.text += "\n(its credentials travel unencrypted: use https)";
  }
  return reply;
}

/// Without a plan, it goes by that of the device's last session.
Result<Reply> start_remote(const std::string& id, std::optional<SessionPlan> plan, bool anew, Host& host) {
  const Path folder = TRY(host.device_folder(id));
  const Fd lock = open_file(folder / "start.lock", O_RDWR | O_CREAT);
  if (!lock || flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {  // Of two sessions, one would run on unknown.
    return fail(Code::device_unavailable, id + " is being started by another command", "wait, or add --name NAME");
  }
  const Cancel& signalled = cancel_on_signals();
  if (Result<RemoteSession> last = RemoteSession::load(id, folder); last) {
    const bool same = plan.value_or(last->plan()) == last->plan();
    const Result<> alive = last->check(signalled);
    if (!anew && !alive && alive.error().code != Code::no_device) {
      return fail(alive.error().code, alive.error().message,
                  "try again; to give up that session: tapsight daemon stop --device " + shell_word(id));
    }
    if (!anew && alive) {
      return same ? Result<Reply>(describe_session(id, *last, "is already running"))
                  : fail(Code::usage, id + " is already running with another server or other capabilities",
                         "end it first with tapsight session stop, or add --name NAME");
    }
    std::ignore = last->end(signalled);
    plan = plan.value_or(last->plan());
  } else if (!plan) {
    return Failure(last.error());
  }
  const RemoteSession session = TRY(RemoteSession::start(id, folder, *plan, signalled));
  remote_device(session)->prepare(signalled);
  return describe_session(id, session, "started");
}

Result<Reply> describe_direct(const std::string& id, const std::string& state, Host& host) {
  TRY(host.run({"app-state", "--device", id}));
  const Platform platform = TRY(platform_of(id));
  return Reply{fmt::format("{} {}: driven directly, with no server", id, state),
               {{"deviceId", id}, {"platform", platform_name(platform)}}};
}

Result<Reply> start_without_server(const Arguments& arguments, Host& host) {
  std::string id = arguments.text("--udid");
  if (arguments.has("--udid")) {
    TRY(arguments.refuse({"--name", "--device"}, "to --udid without a server"));
    id = id_of_udid(id);
  } else {
    id = TRY(session_device(arguments, host));
  }
  if (is_webdriver(id)) {
    return start_remote(id, std::nullopt, false, host);
  }
  const Path folder = TRY(platform_of(id).and_then([&](Platform) { return host.device_folder(id); }));
  if (is_built_in(id) && !is_in_use(id, folder)) {
    return fail(Code::no_device, "no device is attached",
                "attach one, add --server-url URL, or use the built-in browser: tapsight open URL");
  }
  Reply reply = TRY(describe_direct(id, "started", host));
  TRY(is_built_in(id) ? Result<>() : keep_as_session(folder));
  return reply;
}

Result<Reply> start_session(const Arguments& arguments, Host& host) {
  SessionPlan plan{.capabilities = arguments.has("--caps") ? TRY(read_capabilities(arguments.text("--caps")))
                                                           : default_capabilities()};
  plan.url = TRY(chosen_server(arguments, host));
  if (plan.url.empty()) {
    return start_without_server(arguments, host);
  }
  plan.capabilities = completed_capabilities(std::move(plan.capabilities), arguments.text("--udid"));
  if (const Path authorities = environment_value("SSL_CERT_FILE"); !authorities.empty()) {
    plan.ca_file = std::filesystem::absolute(authorities);
  }
  std::string id = TRY(named_session(arguments));
  if (const std::string usual = environment_value("TAPSIGHT_DEVICE"); id.empty()) {
    id = is_webdriver(usual) ? usual : std::string(k_webdriver_device);
  }
  if (!is_webdriver(id)) {
    return arguments.misuse("a server's device is webdriver or webdriver:NAME; choose the phone with --udid");
  }
  return start_remote(id, std::move(plan), false, host);
}

Result<Reply> session_status(const std::string& id, Host& host) {
  const Path folder = TRY(host.device_folder(id));
  if (is_webdriver(id)) {
    RemoteSession session = TRY(RemoteSession::load(id, folder));
    TRY(session.check(cancel_on_signals()));
    return describe_session(id, session, "is running");
  }
  return is_session(id, folder) || is_in_use(id, folder)
             ? describe_direct(id, "is running", host)
             : fail(Code::no_device, "no session is running", "tapsight session start");
}

Result<Reply> stop_session(const std::string& id, Host& host) {
  const Path folder = TRY(host.device_folder(id));
  const Result<RemoteSession> session = RemoteSession::load(id, folder);
  const Result<> ended = session ? session->end(cancel_on_signals()) : Result<>();
  if (!ended) {
    return fail(ended.error().code, "the session may still be running: " + ended.error().message,
                "try again; to give it up: tapsight daemon stop --device " + shell_word(id));
  }
  RemoteSession::forget(folder);
  if (!TRY(host.stop(id)) && !session) {
    return Reply{"nothing was running", {{"stopped", Json::array()}}};
  }
  return Reply{"stopped " + id, {{"stopped", Json::array({id})}}};
}

Result<Reply> run_session(Arguments& arguments, Host& host) {
  const size_t verb = TRY(arguments.need_choice("a verb", {"start", "status", "stop", "restart"}));
  if (!arguments.words.empty()) {  // It may be a URL with a password, so it is not repeated.
    return arguments.misuse("session takes one verb; a URL goes after --server-url");
  }
  if (verb == 0) {
    return start_session(arguments, host);
  }
  TRY(arguments.refuse({"--server-url", "--caps", "--port", "--udid"}, "to anything but start"));
  const std::string id = TRY(session_device(arguments, host));
  if (verb == 3) {
    return is_webdriver(id) ? start_remote(id, std::nullopt, true, host)
                            : fail(Code::no_device, "no session on a server is in use", "tapsight session start");
  }
  return verb == 1 ? session_status(id, host) : stop_session(id, host);
}

}  // namespace

Result<int> port_option(const Arguments& arguments) {
  const double port = TRY(arguments.number("--port", 0, 1, 65535));
  return port == rounded(port) ? Result<int>(rounded(port)) : arguments.misuse("--port takes a whole number");
}

Result<std::vector<std::string>> stop_sessions_at(const std::string& origin, Host& host) {
  std::vector<std::string> stopped;
  for (const DeviceStatus& device : TRY(host.devices())) {
    const Result<RemoteSession> session = RemoteSession::load(device.id, TRY(host.device_folder(device.id)));
    if (session && session->server().origin() == origin && TRY(host.stop(device.id))) {
      stopped.push_back(device.id);
    }
  }
  return stopped;
}

std::vector<Command> session_commands() {
  return {{.name = "session",
           .synopsis = "VERB",
           .summary = "Use Appium, a grid or a device cloud",
           .details = "  start      Make a WebDriver server's session the device in use. Its id is webdriver\n"
                      "  status     Exits with 69 if it has ended\n"
                      "  restart    A new session with the same server and capabilities\n"
                      "  stop\n"
                      "Without --caps, it asks for Android with UiAutomator2. With no server and no --caps, it takes "
                      "up the\nattached device directly. Put a URL with credentials in APPIUM_SERVER_URL, where ps "
                      "does not show it.",
           .options = {{"--server-url", "URL", "The server, by http or https (APPIUM_SERVER_URL)"},
                       {"--caps", "FILE", "Capabilities, as JSON. Alone, it uses the Appium of tapsight server"},
                       {"--port", "N", "The server is a local Appium on this port"},
                       {"--name", "NAME", "One of several sessions. Its id is webdriver:NAME"},
                       {"--udid", "ID", "Which phone"}},
           .local = run_session}};
}

}  // namespace tapsight
