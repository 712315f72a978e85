#include "base/text.hpp"
#include "device/device.hpp"
#include "platforms/registry.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Reply> daemon_status(Arguments& /*arguments*/, Host& host) {
  Reply reply{.data = {{"daemons", Json::array()}}};
  std::vector<std::string> lines;
  for (const DeviceStatus& device : TRY(host.devices())) {
    if (const Json& daemon = device.daemon; !daemon.is_null()) {
      lines.push_back(fmt::format("{}  pid {}  {}  log {}", device.id, number_at(daemon, "pid"),
                                  text_at(daemon, "state"), display_path(text_at(daemon, "log"))));
      reply.data["daemons"].push_back(daemon);
    }
  }
  reply.text = lines.empty() ? "no daemon is running" : join(lines, "\n");
  return reply;
}

Result<Reply> daemon_stop(Arguments& arguments, Host& host) {
  std::vector<std::string> ids;
  for (const DeviceStatus& device : TRY(host.devices())) {
    ids.push_back(device.id);
  }
  // Also stop the devices that were shut down for being idle, to delete their saved history and logins.
  std::error_code ignored;
  for (const auto& folder : std::filesystem::directory_iterator(TRY(host.state_folder()), ignored)) {
    const std::string id = read_file(folder.path() / "id", 4096).value_or("");
    const bool has_leftovers = std::filesystem::exists(folder.path() / "memory.json", ignored) ||
                               std::filesystem::exists(folder.path() / k_profiles_folder, ignored);
    if (has_leftovers && !id.empty() && std::ranges::count(ids, id) == 0) {
      ids.push_back(id);
    }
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
  for (const Backend& backend : all_backends()) {
    if (arguments.has("--all") && backend.stop_servers != nullptr) {
      std::ranges::move(backend.stop_servers(TRY(host.state_folder())), std::back_inserter(stopped));
    }
  }
  return Reply{stopped.empty() ? "nothing was running" : fmt::format("stopped {}", fmt::join(stopped, ", ")),
               {{"stopped", stopped}}};
}

Result<Reply> daemon_start(Arguments& arguments, Host& host) {
  TRY(host.on_device(arguments));
  return daemon_status(arguments, host);
}

Result<Work> plan_nothing(Arguments& /*arguments*/) {
  return [](Session&) -> Result<Reply> { return Reply{}; };
}

const RegisterVerb daemon_verb([] {
  return Verb{
      .name = "daemon",
      .family = Family::setup,
      .summary = "Inspect or end the process behind a device",
      .details =
          "Each device gets a daemon when it is first used. It ends, with the built-in browser, after 600 s unused.",
      .examples = {"daemon stop --all"},
      .subverbs = {{.name = "status", .summary = "List the running daemons", .run_in_client = daemon_status},
                   {.name = "stop",
                    .summary = "End the daemon, and release its device",
                    .options = {{"--all", "", "Every device, and any Appium that tapsight started"}},
                    .run_in_client = daemon_stop},
                   {.name = "start",
                    .summary = "Start the daemon now",
                    .options = {time_option("--idle-timeout", "Keep the device this long when unused; 0 means forever",
                                            0ms, k_forever)},
                    .traits = {Trait::starts_device},
                    .plan = plan_nothing,
                    .run_in_client = daemon_start}}};
});

}  // namespace
}  // namespace tapsight
