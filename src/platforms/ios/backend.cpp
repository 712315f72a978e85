#include <re2/re2.h>

#include "base/text.hpp"
#include "platforms/ios/idb/companion.hpp"
#include "platforms/ios/ios_device.hpp"
#include "platforms/ios/simctl/screen_recording.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

Result<bool> is_ios_id(const std::string& id) {
  if (id.starts_with("0000") && RE2::FullMatch(id, "[0-9A-F]{8}-[0-9A-F]{16}")) {
    return fail(Code::no_device, "an iPhone goes by the URL of its WebDriverAgent", "tapsight ios --help");
  }
  return is_simulator_id(id) || id == k_runner_id || is_named_id(id, k_runner_id);
}

/// Returns the environment variables that must not change while the device is in use.
Environment persistent_ios_settings(const std::string& id, const Environment& environment) {
  if (id.starts_with("wda:")) {
    return {};
  }
  Environment settings{{"TAPSIGHT_WDA_URL", value_in(environment, "TAPSIGHT_WDA_URL")}};
  if (is_simulator_id(id)) {
    settings["TAPSIGHT_IOS_READER"] = value_in(environment, "TAPSIGHT_IOS_READER");
  }
  return settings;
}

bool ios_is_in_use(const Path& folder) {
  return ios_state(folder).exists();
}

Result<> check_ios_settings(const std::string& id, const Path& folder, const DeviceSettings& settings) {
  const Environment& environment = settings.environment;
  if (const std::string reader = value_in(environment, "TAPSIGHT_IOS_READER"); !reader.empty() && reader != "bridge") {
    return fail(Code::usage, "TAPSIGHT_IOS_READER is " + quote(reader), "set it to bridge, or unset it");
  }
  return ios_state(folder).check(persistent_ios_settings(id, environment));
}

Result<std::unique_ptr<Device>> open_ios_device(const std::string& id, const Path& folder,
                                                const DeviceSettings& requested) {
  const Environment& environment = requested.environment;
  const bool only_releasing = environment.empty();
  const Environment settings = only_releasing ? TRY(ios_state(folder).settings()) : environment;
  const Path sockets = TRY(short_socket_path(folder));
  IosContext context{folder, sockets, settings, persistent_ios_settings(id, environment)};
  const std::string url = id.starts_with("wda:") ? id.substr(4) : value_in(context.environment, "TAPSIGHT_WDA_URL");
  if (url.empty() && !is_simulator_id(id)) {
    return fail(Code::no_device, "TAPSIGHT_WDA_URL is not set", "set it to WebDriverAgent's URL: tapsight ios --help");
  }
  std::optional<Runner> runner = url.empty() ? std::nullopt : std::optional(TRY(Runner::at(url)));
  std::unique_ptr<IosDevice> device = is_simulator_id(id) ? simulator_device(std::move(context), id, std::move(runner))
                                                          : runner_device(std::move(context), *std::move(runner));
  if (!only_releasing) {
    TRY(device->ensure_connected(Cancel()));
  }
  return device;
}

void add_ios_devices(Attached& attached, const Environment& environment, bool include_shut_down) {
  const Cancel never;
  const Result<std::vector<SimulatorRow>> listed = Xcode(environment).simulators(never);
  size_t running = 0;
  for (const SimulatorRow& row : listed.value_or(std::vector<SimulatorRow>())) {
    if (row.state.starts_with("Boot")) {
      attached.devices.push_back(
          {row.udid, row.state == "Booted" ? "attached" : "starting", row.name + ", " + row.system});
      ++running;
    } else if (include_shut_down) {
      attached.devices.push_back({row.udid, "shutdown", row.name + ", " + row.system});
    }
  }
  if (listed && listed->size() > running && !include_shut_down) {
    attached.remarks.push_back(fmt::format("{} more simulators: tapsight ios boot NAME", listed->size() - running));
  } else if (!listed && listed.error().code != Code::no_device) {
    attached.remarks.push_back("no simulators: " + listed.error().message);
  }
  if (const std::string url = value_in(environment, "TAPSIGHT_WDA_URL"); !url.empty()) {
    const Result<Json> info =
        Runner::at(url).and_then([&](const Runner& runner) { return runner.get("/wda/device/info", never, 3s); });
    if (info) {
      const bool is_listed_simulator = running > 0 && flag_at(*info, "isSimulator");
      attached.devices.push_back(
          {std::string(k_runner_id), "attached", text_at(*info, "model") + ", by WebDriverAgent", is_listed_simulator});
    } else {
      attached.devices.push_back({std::string(k_runner_id), "offline", info.error().message, running > 0});
    }
  }
}

Result<std::string> check_xcode(const Xcode& xcode) {
  const Path folder = TRY(xcode.developer_folder(Cancel()));
  const std::string version = split(TRY(xcode.run({"xcodebuild", "-version"}, Cancel())).out, '\n')[0];
  return fmt::format("{} at {}", escape(version), display_path(folder));
}

/// Checks that the device can be read. A simulator is also sent the Shift key, since its input can fail separately.
Result<std::string> probe_ios_device(Host& host, const std::string& id) {
  std::string app = split(TRY(host.run({"app-state", "--device", id})).text, '\n')[0];
  if (!is_simulator_id(id)) {
    return app;
  }
  TRY(host.run({"ios", "key", "shift", "--no-wait", "--quiet", "--device", id}));
  return app + ", and accepts input";
}

void check_ios(const DoctorContext& doctor) {
  const Xcode xcode(doctor.environment);
  if (xcode.xcrun()) {
    const bool needed = std::ranges::any_of(doctor.attached, is_simulator_id, &AttachedDevice::id);
    doctor.report("xcode", check_xcode(xcode), needed);
    const Result<Path> companion = find_companion(doctor.environment);
    doctor.report("idb_companion", companion ? check_companion_age(*companion, Cancel()) : Failure(companion.error()),
                  needed);
  }
  for (const AttachedDevice& phone : doctor.attached) {
    if (platform_of(phone.id) == "ios") {
      doctor.report(phone.id, probe_ios_device(doctor.host, phone.id), true);
    }
  }
}

Result<std::string> ios_details(const std::string& id, Host& host) {
  const std::string lines = TRY(host.run({"ios", "info", "--device", id})).text;
  return join(split(lines, '\n'), ", ");
}

std::optional<Recorder> simulator_recorder(const std::string& id) {
  const auto record = [id](const auto&... arguments) {
    return record_simulator(Simctl(Xcode(device_environment()), id), arguments...);
  };
  return is_simulator_id(id) ? std::optional(Recorder{record, "if a recording is stuck: tapsight ios reboot"})
                             : std::nullopt;
}

const RegisterBackend ios_backend([] {
  return Backend{
      .name = "ios",
      .platform = "ios",
      .ids = "A simulator goes by its UDID. wda is the iPhone at TAPSIGHT_WDA_URL, and wda:URL another.",
      .variables = {{"TAPSIGHT_XCRUN", "The path of xcrun, or off. DEVELOPER_DIR works as it does for xcrun.", true},
                    {"TAPSIGHT_IDB_COMPANION",
                     "The path of an idb_companion to use in place of the one that ios setup installs.", true},
                    {"TAPSIGHT_IOS_READER",
                     "bridge reads from inside the simulator: slower, but it sees Safari's pages."},
                    {"TAPSIGHT_WDA_URL", "The URL of a WebDriverAgent: the way to an iPhone."},
                    {"DEVELOPER_DIR"}},
      .has_id = is_ios_id,
      .open = open_ios_device,
      .is_in_use = ios_is_in_use,
      .check_settings = check_ios_settings,
      .discover = add_ios_devices,
      .doctor = check_ios,
      .settings_app = {"com.apple.Preferences", true, k_springboard},
      .details = ios_details,
      .recorder = simulator_recorder};
});

}  // namespace
}  // namespace tapsight
