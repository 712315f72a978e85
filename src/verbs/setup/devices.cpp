#include "base/text.hpp"
#include "platforms/registry.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Reply> run_devices(Arguments& arguments, Host& host) {
  std::map<std::string, AttachedDevice> devices;
  const Attached attached = attached_devices(device_environment(), arguments.has("--all"));
  for (const AttachedDevice& device : attached.devices) {
    devices[device.id] = device;
  }
  std::vector<DeviceStatus> known = TRY(host.devices());
  known.push_back({std::string(k_built_in_device)});
  for (const DeviceStatus& device : known) {
    if (const Backend* backend = backend_of(device.id).value_or(nullptr);
        backend != nullptr && backend->describe != nullptr) {
      if (const Result<AttachedDevice> described = backend->describe(device.id, TRY(host.device_folder(device.id)))) {
        devices[device.id] = *described;
      }
    }
  }
  Reply reply{.data = {{"devices", Json::array()}}};
  const std::vector<std::string> wanted_platform = arguments.texts("--platform");
  for (const auto& [id, device] : devices) {
    const std::string platform = device.platform.empty() ? TRY(platform_of(id)) : device.platform;
    if (!wanted_platform.empty() && wanted_platform[0] != platform) {
      continue;
    }
    const std::string start = device.state == "stopped" ? fmt::format("  ({} starts it)", start_command(id)) : "";
    append_line(reply.text, fmt::format("{}  {}  {}{}", id, device.state, escape(device.name), start));
    reply.data["devices"].push_back(
        {{"deviceId", id}, {"platform", platform}, {"name", device.name}, {"state", device.state}});
  }
  if (wanted_platform.empty() && devices.size() == 1 && attached.devices.empty()) {
    append_line(reply.text, "(tapsight open FILE.apk starts jvm, the built-in Android device)");
  }
  for (const std::string& remark : attached.remarks) {
    append_line(reply.text, fmt::format("({})", remark));
  }
  reply.text = reply.text.empty() ? "there is none" : reply.text;
  return reply;
}

std::string devices_details() {
  std::string text = "A command uses --device, else TAPSIGHT_DEVICE, else the one in use, else the only one attached.";
  for (const Backend& backend : all_backends()) {
    text += fmt::format("\n{}", backend.ids);
  }
  return text;
}

const RegisterVerb devices_verb([] {
  static const std::string details = devices_details();
  return Verb{.name = "devices",
              .family = Family::setup,
              .help_order = 1,
              .summary = "List the devices",
              .details = details,
              .options = {{"--all", "", "Also the simulators that are shut down"},
                          choice_option("--platform", "NAME", "Only one of {}", platform_names())},
              .run_in_client = run_devices};
});

}  // namespace
}  // namespace tapsight
