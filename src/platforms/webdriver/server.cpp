
#include "base/text.hpp"
#include "platforms/webdriver/local_appium.hpp"
#include "platforms/webdriver/port_option.hpp"
#include "platforms/webdriver/remote_session.hpp"

namespace tapsight {
namespace {

constexpr int k_appium_port = 4723;

Result<Reply> describe_servers(std::vector<LocalAppium> servers, const Cancel& cancel) {
  Json data;
  std::vector<std::string> lines;
  for (LocalAppium& server : servers) {
    const std::string version = TRY(server.version(cancel));
    const bool ours = server.is_ours();
    const std::vector<std::string> features = ours ? server.features() : std::vector<std::string>();
    lines.push_back(
        fmt::format("Appium {} runs at {}{}", escape(version), server.url(), ours ? "" : ", not started by tapsight"));
    if (!features.empty()) {
      lines.back() += ", and allows " + join(features, " and ");
    }
    data["servers"].push_back({{"url", server.url()},
                               {"port", server.port()},
                               {"version", version},
                               {"owned", ours},
                               {"allows", features},
                               {"log", ours ? Json(server.log()) : Json()}});
  }
  return servers.empty() ? fail(Code::device_unavailable, "no Appium that tapsight started is running",
                                "tapsight server start; to ask about another, add --port N")
                         : Result<Reply>(Reply{join(lines, "\n"), data});
}

/// The server on `--port`, or else all the servers that tapsight has started.
Result<std::vector<LocalAppium>> chosen_servers(const Arguments& arguments, Host& host) {
  const Path home = TRY(host.state_folder());
  return arguments.has("--port") ? std::vector{LocalAppium(home, TRY(port_option(arguments)))}
                                 : LocalAppium::running(home);
}

Result<Reply> start_appium(Arguments& arguments, Host& host) {
  const std::vector<LocalAppium> servers = TRY(chosen_servers(arguments, host));
  LocalAppium server = servers.empty() ? LocalAppium(TRY(host.state_folder()), k_appium_port) : servers[0];
  const Cancel& cancel = host.cancel();
  std::vector<std::string> features;
  if (arguments.has("--allow-adb-shell")) {
    features.emplace_back("adb_shell");
  }
  if (arguments.has("--chromedriver-autodownload")) {
    features.emplace_back("chromedriver_autodownload");
  }
  if (!server.is_ours()) {
    TRY(server.start(features, cancel));
  } else if (server.features() != features) {
    return fail(Code::usage, "Appium is already running with other options",
                fmt::format("end it first: tapsight server stop --port {}", server.port()));
  }
  return describe_servers({std::move(server)}, cancel);
}

/// Ends the sessions on the server with this origin, and gives their devices' ids.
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

Result<Reply> stop_appium(Arguments& arguments, Host& host) {
  std::vector<LocalAppium> servers = TRY(chosen_servers(arguments, host));
  std::vector<std::string> stopped;
  for (LocalAppium& server : servers) {
    if (server.is_ours()) {
      std::ranges::move(TRY(stop_sessions_at(server.url(), host)), std::back_inserter(stopped));
      server.stop();
      stopped.push_back("Appium at " + server.url());
    } else if (server.version(host.cancel())) {
      return fail(Code::unsupported, "tapsight did not start the server at " + server.url(),
                  "end it where it was started");
    }
  }
  return Reply{stopped.empty() ? "nothing was running" : fmt::format("stopped {}", fmt::join(stopped, ", ")),
               {{"stopped", stopped}}};
}

Result<Reply> appium_status(Arguments& arguments, Host& host) {
  return describe_servers(TRY(chosen_servers(arguments, host)), host.cancel());
}

const RegisterVerb server_verb([] {
  return Verb{
      .name = "server",
      .summary = "Run a local Appium for session",
      .details =
          "It listens on 127.0.0.1 only, and runs until it is stopped. The program is TAPSIGHT_APPIUM, or appium on "
          "PATH.",
      .examples = {"server start --port 4724"},
      .options = {number_option("--port", "N", "Its port ({})", {k_appium_port, 1, 65535})},
      .subverbs = {
          {.name = "start",
           .summary = "Start Appium, and wait until it answers",
           .options = {{"--allow-adb-shell", "", "Let its clients run shell commands on Android devices"},
                       {"--chromedriver-autodownload", "", "Let it download a ChromeDriver for Android's WebViews"}},
           .run_in_client = start_appium},
          {.name = "stop", .summary = "Stop Appium, and end its sessions", .run_in_client = stop_appium},
          {.name = "status", .summary = "Exits with 69 if none runs", .run_in_client = appium_status}}};
});

}  // namespace
}  // namespace tapsight
