#include <fmt/ranges.h>

#include "backends/catalog.hpp"
#include "backends/webdriver/local_appium.hpp"
#include "backends/webdriver/remote_session.hpp"
#include "base/text.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

Result<Reply> run_devices(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  const auto browser = [](const std::string& id, const char* state) {
    return AttachedDevice{id, state, "Chromium 402x874"};
  };
  std::map<std::string, AttachedDevice> devices;
  devices[std::string(k_built_in_device)] = browser(std::string(k_built_in_device), "stopped");
  const Attached attached = attached_devices(device_environment(), arguments.has("--all"));
  for (const AttachedDevice& device : attached.devices) {
    devices[device.id] = device;
  }
  std::map<std::string, Platform> shown_by_sessions;
  for (const DeviceStatus& device : TRY(host.devices())) {
    if (is_built_in(device.id)) {
      devices[device.id] = browser(device.id, "running");
    } else if (const Result<RemoteSession> session =
                   RemoteSession::load(device.id, TRY(host.device_folder(device.id)))) {
      devices[device.id] = {device.id, "session", session->facts().name + " at " + session->server().origin()};
      shown_by_sessions[device.id] = session->facts().platform;
    }
  }
  Reply reply{.data = {{"devices", Json::array()}}};
  std::vector<std::string> lines;
  for (const auto& [id, device] : devices) {
    const std::string_view platform =
        platform_name(shown_by_sessions.contains(id) ? shown_by_sessions[id] : TRY(platform_of(id)));
    if (arguments.has("--platform") && arguments.text("--platform") != platform) {
      continue;
    }
    lines.push_back(fmt::format("{}  {}  {}{}", id, device.state, escape(device.name),
                                device.state == "stopped" ? "  (tapsight open URL starts it)" : ""));
    reply.data["devices"].push_back(
        {{"deviceId", id}, {"platform", platform}, {"name", device.name}, {"state", device.state}});
  }
  for (const std::string& remark : attached.remarks) {
    lines.push_back(fmt::format("({})", remark));
  }
  reply.text = lines.empty() ? "there is none" : fmt::format("{}", fmt::join(lines, "\n"));
  return reply;
}

Result<Reply> daemon_status(Host& host) {
  Reply reply{.data = {{"daemons", Json::array()}}};
  std::vector<std::string> lines;
  for (const DeviceStatus& device : TRY(host.devices())) {
    if (const Json& daemon = device.daemon; !daemon.is_null()) {
      lines.push_back(fmt::format("{}  pid {}  {}  log {}", device.id, number_at(daemon, "pid"),
                                  text_at(daemon, "state"), file_label(text_at(daemon, "log"))));
      reply.data["daemons"].push_back(daemon);
    }
  }
  reply.text = lines.empty() ? "no daemon is running" : fmt::format("{}", fmt::join(lines, "\n"));
  return reply;
}

Result<Reply> daemon_stop(const Arguments& arguments, Host& host) {
  std::vector<std::string> ids;
  for (const DeviceStatus& device : TRY(host.devices())) {
    ids.push_back(device.id);
  }
  if (!arguments.has("--all") && (!ids.empty() || arguments.has("--device"))) {
    ids = {TRY(host.chosen_device(arguments))};
  }
  std::vector<std::string> stopped;
  for (const std::string& id : ids) {
    if (TRY(host.stop(id))) {
      stopped.push_back(id);
    }
  }
  if (arguments.has("--all")) {
    for (LocalAppium& server : LocalAppium::running(TRY(host.state_folder()))) {
      server.stop();
      stopped.push_back("Appium at " + server.url());
    }
  }
  return Reply{stopped.empty() ? "nothing was running" : fmt::format("stopped {}", fmt::join(stopped, ", ")),
               {{"stopped", stopped}}};
}

Result<Reply> run_daemon(Arguments& arguments, Host& host) {
  const size_t verb = TRY(arguments.need_choice("a verb", {"status", "stop", "start"}));
  TRY(arguments.expect_no_words());
  TRY(verb == 1 ? Result<>() : arguments.refuse({"--all"}, "to anything but stop"));
  TRY(verb == 2 ? Result<>() : arguments.refuse({"--idle-timeout"}, "to anything but start"));
  if (verb == 2) {
    TRY(host.on_device(arguments));
  }
  return verb == 1 ? daemon_stop(arguments, host) : daemon_status(host);
}

Result<Work> plan_nothing(Arguments& /*arguments*/) {
  return [](Session&) -> Result<Reply> { return Reply{}; };
}

}  // namespace

std::vector<Command> setup_commands() {
  return {
      {.name = "devices",
       .summary = "List the devices",
       .details = "A command uses --device, else TAPSIGHT_DEVICE, else the one in use, else the only one attached.\nAn "
                  "Android device goes by its adb serial, and a simulator by its UDID. wda is the iPhone at "
                  "TAPSIGHT_WDA_URL,\nand wda:URL another. web is the built-in browser; web:NAME is another, with a "
                  "profile of its own.\nwebdriver and webdriver:NAME are those of tapsight session.",
       .options = {{"--all", "", "Also the simulators that are shut down"},
                   {"--platform", "NAME", "Only android, ios or web"}},
       .local = run_devices},
      {.name = "daemon",
       .synopsis = "status|stop|start",
       .summary = "Look at or end the process behind a device",
       .details =
           "Each device gets a daemon when it is first used. It ends, with the built-in browser, after 600 s unused.",
       .options = {{"--all", "", "Stop every device, and any Appium that tapsight started"},
                   {"--idle-timeout", "TIME", "start: keep the device this long when unused; 0 is for ever"}},
       .plan = plan_nothing,
       .local = run_daemon,
       .starts_device = true},
  };
}

}  // namespace tapsight
