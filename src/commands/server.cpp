#include <fmt/ranges.h>

#include "backends/webdriver/local_appium.hpp"
#include "base/text.hpp"
#include "commands/session.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

constexpr int k_appium_port = 4723;

Result<Reply> describe_servers(std::vector<LocalAppium> servers, const Cancel& cancel) {
  Reply reply;
  for (LocalAppium& server : servers) {
    const std::string version = TRY(server.version(cancel));
    const bool ours = server.is_ours();
    const std::vector<std::string> features = ours ? server.features() : std::vector<std::string>();
    reply.text += fmt::format("{}Appium {} runs at {}{}{}{}", reply.text.empty() ? "" : "\n", escape(version),
                              server.url(), ours ? "" : ", not started by tapsight",
                              features.empty() ? "" : ", and allows ", fmt::join(features, " and "));
    reply.data["servers"].push_back({{"url", server.url()},
                                     {"port", server.port()},
                                     {"version", version},
                                     {"owned", ours},
                                     {"allows", features},
                                     {"log", ours ? Json(server.log()) : Json()}});
  }
  return servers.empty() ? fail(Code::device_unavailable, "no Appium that tapsight started is running",
                                "tapsight server start; to ask about another, add --port N")
                         : Result<Reply>(reply);
}

Result<Reply> start_appium(const Arguments& arguments, LocalAppium server, const Cancel& cancel) {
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

Result<Reply> stop_appium(std::vector<LocalAppium> servers, Host& host, const Cancel& cancel) {
  std::vector<std::string> stopped;
  for (LocalAppium& server : servers) {
    if (server.is_ours()) {
      std::ranges::move(TRY(stop_sessions_at(server.url(), host)), std::back_inserter(stopped));
      server.stop();
      stopped.push_back("Appium at " + server.url());
    } else if (server.version(cancel)) {
      return fail(Code::unsupported, "tapsight did not start the server at " + server.url(),
                  "end it where it was started");
    }
  }
  return Reply{stopped.empty() ? "nothing was running" : fmt::format("stopped {}", fmt::join(stopped, ", ")),
               {{"stopped", stopped}}};
}

Result<Reply> run_server(Arguments& arguments, Host& host) {
  const size_t verb = TRY(arguments.need_choice("a verb", {"start", "stop", "status"}));
  TRY(arguments.expect_no_words());
  TRY(verb == 0 ? Result<>()
                : arguments.refuse({"--allow-adb-shell", "--chromedriver-autodownload"}, "to anything but start"));
  const Path home = TRY(host.state_folder());
  const std::vector<LocalAppium> servers = arguments.has("--port")
                                               ? std::vector{LocalAppium(home, TRY(port_option(arguments)))}
                                               : LocalAppium::running(home);
  const Cancel& signalled = cancel_on_signals();
  if (verb == 0) {
    return start_appium(arguments, servers.empty() ? LocalAppium(home, k_appium_port) : servers[0], signalled);
  }
  return verb == 1 ? stop_appium(servers, host, signalled) : describe_servers(servers, signalled);
}

}  // namespace

std::vector<Command> server_commands() {
  return {{.name = "server",
           .synopsis = "start|stop|status",
           .summary = "Run a local Appium for session",
           .details = "It listens on 127.0.0.1 only, and runs until it is stopped. The program is TAPSIGHT_APPIUM, or "
                      "appium on PATH.\nstatus exits with 69 if none runs. stop also ends the sessions on it.",
           .options = {{"--port", "N", "Its port (4723)"},
                       {"--allow-adb-shell", "", "Let its clients run shell commands on Android devices"},
                       {"--chromedriver-autodownload", "", "Let it download a ChromeDriver for Android's WebViews"}},
           .local = run_server}};
}

}  // namespace tapsight
