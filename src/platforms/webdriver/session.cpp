#include <re2/re2.h>

#include "base/text.hpp"
#include "platforms/registry.hpp"
#include "platforms/webdriver/local_appium.hpp"
#include "platforms/webdriver/port_option.hpp"
#include "platforms/webdriver/remote_device.hpp"
#include "protocols/w3c/capabilities.hpp"

namespace tapsight {
namespace {

/// The id that --name or --device gives. Empty if neither is there.
Result<std::string> named_session(const Arguments& arguments) {
  if (!arguments.has("--name")) {
    return arguments.text("--device");
  }
  TRY(arguments.refuse({"--device"}, "together with --name"));
  if (!RE2::FullMatch(arguments.text("--name"), R"([\w.-]{1,64})")) {
    return arguments.misuse("a NAME is up to 64 letters, digits, dots, dashes and underscores");
  }
  return fmt::format("{}:{}", k_webdriver_device, arguments.text("--name"));
}

Result<std::string> session_device(const Arguments& arguments, Host& host) {
  return arguments.has("--name") ? named_session(arguments) : host.chosen_device(arguments);
}

/// Returns the server's URL, which is empty if the arguments ask for no server.
Result<std::string> chosen_server(const Arguments& arguments, Host& host) {
  const Path home = TRY(host.state_folder());
  if (arguments.has("--port")) {
    TRY(arguments.refuse({"--server-url"}, "together with --port"));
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
  const SessionInfo& info = session.info();
  const ServerUrl& server = session.server();
  Reply reply{fmt::format("{} {}: {} at {}", id, state, escape(info.name), server.origin()),
              {{"deviceId", id},
               {"platform", info.platform},
               {"name", info.name},
               {"server", server.origin()},
               {"sessionId", info.id}}};
  if (!server.secure && !server.credentials.empty() &&
      !RE2::FullMatch(server.host, R"(localhost|127(\.\d+){3}|\[::1\])")) {
    reply.text += "\n(its credentials travel unencrypted: use https)";
  }
  return reply;
}

/// Without a config, it reuses the config of the device's last session.
Result<Reply> start_remote(const std::string& id, std::optional<SessionConfig> config, bool restart, Host& host) {
  const Path folder = TRY(host.device_folder(id));
  const Fd lock = try_lock_file(folder / "start.lock");
  if (!lock) {  // Two starts at once would leak a session.
    return fail(Code::device_unavailable, id + " is being started by another command", "wait, or add --name NAME");
  }
  const Cancel& cancel = host.cancel();
  if (Result<RemoteSession> previous = RemoteSession::load(id, folder); previous) {
    const bool has_same_config =
        !config || (config->url == previous->config().url && config->capabilities == previous->config().capabilities);
    const Result<> alive = previous->check(cancel);
    if (!restart && !alive && alive.error().code != Code::no_device) {
      return fail(alive.error().code, alive.error().message,
                  "try again; to give up that session: tapsight daemon stop --device " + shell_quote(id));
    }
    if (!restart && alive) {
      return has_same_config ? Result<Reply>(describe_session(id, *previous, "is already running"))
                             : fail(Code::usage, id + " is already running with another server or other capabilities",
                                    "end it first with tapsight session stop, or add --name NAME");
    }
    std::ignore = previous->end(cancel);
    config = config.value_or(previous->config());
  } else if (!config) {
    return Failure(previous.error());
  }
  const RemoteSession session = TRY(RemoteSession::start(id, folder, *config, cancel));
  remote_device(session)->prepare(cancel);
  return describe_session(id, session, "started");
}

Result<Reply> describe_serverless_session(const std::string& id, const std::string& state, Host& host) {
  TRY(host.run({"app-state", "--device", id}));
  const std::string platform = TRY(platform_of(id));
  return Reply{fmt::format("{} {}: driven directly, with no server", id, state),
               {{"deviceId", id}, {"platform", platform}}};
}

Result<Reply> start_without_server(const Arguments& arguments, Host& host) {
  std::string id = arguments.text("--udid");
  if (arguments.has("--udid")) {
    TRY(arguments.refuse({"--name", "--device"}, "to --udid without a server"));
    id = id_of_udid(id);
  } else {
    id = TRY(session_device(arguments, host));
  }
  if (is_remote(id)) {
    return start_remote(id, std::nullopt, false, host);
  }
  TRY(backend_of(id));
  const Path folder = TRY(host.device_folder(id));
  if (is_built_in(id) && !is_in_use(id, folder)) {
    return fail(Code::no_device, "no device is attached",
                "attach one, add --server-url URL, or use the built-in browser: tapsight open URL");
  }
  Reply reply = TRY(describe_serverless_session(id, "started", host));
  if (!is_built_in(id)) {
    TRY(mark_as_session(folder));
  }
  return reply;
}

Result<Reply> start_session(Arguments& arguments, Host& host) {
  SessionConfig config{.capabilities = arguments.has("--caps") ? TRY(read_capabilities(arguments.text("--caps")))
                                                               : default_capabilities()};
  config.url = TRY(chosen_server(arguments, host));
  if (config.url.empty()) {
    return start_without_server(arguments, host);
  }
  config.capabilities = complete_capabilities(std::move(config.capabilities), arguments.text("--udid"));
  config.https = HttpsSettings::from_environment();
  std::string id = TRY(named_session(arguments));
  if (const std::string default_device = environment_value("TAPSIGHT_DEVICE"); id.empty()) {
    id = is_remote(default_device) ? default_device : std::string(k_webdriver_device);
  }
  if (!is_remote(id)) {
    return arguments.misuse("a server's device is webdriver or webdriver:NAME; choose the phone with --udid");
  }
  return start_remote(id, std::move(config), false, host);
}

Result<Reply> session_status(Arguments& arguments, Host& host) {
  const std::string id = TRY(session_device(arguments, host));
  const Path folder = TRY(host.device_folder(id));
  if (is_remote(id)) {
    RemoteSession session = TRY(RemoteSession::load(id, folder));
    TRY(session.check(host.cancel()));
    return describe_session(id, session, "is running");
  }
  return is_session(id, folder) || is_in_use(id, folder)
             ? describe_serverless_session(id, "is running", host)
             : fail(Code::no_device, "no session is running", "tapsight session start");
}

Result<Reply> stop_session(Arguments& arguments, Host& host) {
  const std::string id = TRY(session_device(arguments, host));
  const Path folder = TRY(host.device_folder(id));
  const Result<RemoteSession> session = RemoteSession::load(id, folder);
  const Result<> ended = session ? session->end(host.cancel()) : Result<>();
  if (!ended) {
    return fail(ended.error().code, "the session may still be running: " + ended.error().message,
                "try again; to give it up: tapsight daemon stop --device " + shell_quote(id));
  }
  RemoteSession::forget(folder);
  if (!TRY(host.stop(id)) && !session) {
    return Reply{"nothing was running", {{"stopped", Json::array()}}};
  }
  return Reply{"stopped " + id, {{"stopped", Json::array({id})}}};
}

Result<Reply> restart_session(Arguments& arguments, Host& host) {
  const std::string id = TRY(session_device(arguments, host));
  return is_remote(id) ? start_remote(id, std::nullopt, true, host)
                       : fail(Code::no_device, "no session on a server is in use", "tapsight session start");
}

const RegisterVerb session_verb([] {
  return Verb{
      .name = "session",
      .summary = "Use Appium, a grid or a device cloud",
      .details =
          "Without --caps, it asks for Android with UiAutomator2. With no server and no --caps, it drives "
          "the\nattached device directly. Put a URL with credentials in APPIUM_SERVER_URL, where ps does not show it.",
      .examples = {"session start --server-url http://127.0.0.1:4723 --caps caps.json"},
      .options = {{"--name", "NAME", "One of several sessions. Its id is webdriver:NAME"}},
      .subverbs = {
          {.name = "start",
           .summary = "Make a WebDriver server's session the device in use. Its id is webdriver",
           .options = {{"--server-url", "URL", "The server, by http or https (APPIUM_SERVER_URL)"},
                       {"--caps", "FILE", "Capabilities, as JSON. Alone, it uses the Appium of tapsight server"},
                       number_option("--port", "N", "The server is a local Appium on this port", {0, 1, 65535}),
                       {"--udid", "ID", "Which phone"}},
           .run_in_client = start_session},
          {.name = "status", .summary = "Exits with 69 if it has ended", .run_in_client = session_status},
          {.name = "restart",
           .summary = "A new session with the same server and capabilities",
           .run_in_client = restart_session},
          {.name = "stop", .summary = "End the session", .run_in_client = stop_session}}};
});

}  // namespace
}  // namespace tapsight
