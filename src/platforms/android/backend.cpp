
#include <re2/re2.h>

#include "base/text.hpp"
#include "platforms/android/adb/adb_server.hpp"
#include "platforms/android/android_device.hpp"
#include "platforms/android/emulator.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_android_prefix = "android:";

bool looks_like_serial(const std::string& id) {
  const bool is_simulator = id.size() == 36 && std::ranges::count(id, '-') == 4;
  return RE2::FullMatch(id, R"([\w.:-]{4,128})") && without_digits(id) != id && !is_simulator;
}

/// Returns the device's id. An unusual serial gets the prefix, since it would otherwise be refused as a mistyped id.
std::string android_id(const std::string& serial) {
  return looks_like_serial(serial) ? serial : std::string(k_android_prefix) + serial;
}

void add_android_devices(Attached& attached, const Environment& environment, bool /*include_shut_down*/) {
  const Result<std::vector<AdbDevice>> listed = AdbServer(environment).devices();
  for (const AdbDevice& device : listed.value_or(std::vector<AdbDevice>())) {
    if (std::string id = android_id(device.serial); platform_of(id) == "android") {
      const std::string state = device.state == "device" ? "attached" : device.state;
      attached.devices.push_back({std::move(id), state, device.model.empty() ? "Android" : device.model});
    }
  }
  if (!listed && value_in(environment, "TAPSIGHT_ADB") != "off") {
    attached.remarks.push_back("no Android devices: " + listed.error().message);
  }
}

std::string preferred_android_device(const Environment& environment) {
  const std::string serial = value_in(environment, "ANDROID_SERIAL");
  return serial.empty() || value_in(environment, "TAPSIGHT_ADB") == "off" ? "" : android_id(serial);
}

Result<std::unique_ptr<Device>> open_android(const std::string& id, const Path& folder,
                                             const DeviceSettings& settings) {
  return open_android_device(id.substr(id.starts_with(k_android_prefix) ? k_android_prefix.size() : 0), folder,
                             settings.environment);
}

void check_phone(const DoctorContext& doctor, const std::string& id) {
  const auto run = [&](const char* verb) {
    return doctor.host.run({"android", verb, "--device", id}).map([](const Reply& reply) { return reply.text; });
  };
  const Result<std::string> agent = run("init");
  const bool lacks_only_agent = !agent && agent.error().code == Code::unsupported;
  doctor.report(id, agent, !lacks_only_agent);
  if (agent || lacks_only_agent) {
    doctor.report(id + " input", run("try-input"), true);
  }
}

void check_android(const DoctorContext& doctor) {
  doctor.report("adb", AdbServer(doctor.environment).program().map(display_path), false);
  if (const auto names = emulator_names(doctor.environment, Cancel()); names && !names->empty()) {
    doctor.report("emulators", join(*names, " ") + "; start one with: tapsight android boot NAME", false);
  }
  for (const AttachedDevice& phone : doctor.attached) {
    if (platform_of(phone.id) == "android") {
      check_phone(doctor, phone.id);
    }
  }
}

Result<std::string> android_details(const std::string& id, Host& host) {
  const std::string lines = TRY(host.run({"android", "info", "--device", id})).text;
  const Result<Reply> agent = host.run({"android", "init", "--device", id});
  return fmt::format("{}\n{}", fmt::join(split(lines, '\n'), ", "),
                     agent ? agent->text : "stock commands: " + agent.error().message);
}

const RegisterBackend android_backend([] {
  return Backend{
      .name = "android",
      .platform = "android",
      .ids = "An Android device goes by its adb serial.",
      .variables = {{"TAPSIGHT_ADB",
                     "The path of adb, or off. ANDROID_SERIAL and ADB_SERVER_SOCKET work as they do for adb.", true,
                     "SIM_USE_ADB"},
                    {"TAPSIGHT_ANDROID_AGENT",
                     "How long the idle agent keeps a device's UiAutomation connection (60s), or off."},
                    {"ADB_SERVER_SOCKET"},
                    {"ANDROID_ADB_SERVER_ADDRESS"},
                    {"ANDROID_ADB_SERVER_PORT"},
                    {"ANDROID_SERIAL"},
                    {"ANDROID_HOME"},
                    {"ANDROID_SDK_ROOT"}},
      .fallback = true,
      .has_id = [](const std::string& id) -> Result<bool> {
        return is_named_id(id, "android") || looks_like_serial(id);
      },
      .open = open_android,
      .is_in_use = android_is_in_use,
      .check_settings =
          [](const std::string& /*id*/, const Path& folder, const DeviceSettings& settings) {
            return check_android_settings(folder, settings.environment);
          },
      .discover = add_android_devices,
      .preferred = preferred_android_device,
      .doctor = check_android,
      .settings_app = {"com.android.settings"},
      .details = android_details};
});

}  // namespace
}  // namespace tapsight
