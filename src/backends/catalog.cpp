#include "backends/catalog.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "backends/android/adb_server.hpp"
#include "backends/android/android_device.hpp"
#include "backends/ios/ios.hpp"
#include "backends/ios/runner.hpp"
#include "backends/ios/simctl.hpp"
#include "backends/web/web_device.hpp"
#include "backends/webdriver/remote_device.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_android_prefix = "android:";

BrowserSettings browser_settings(const DeviceSettings& settings) {
  return {value_in(settings.environment, "TAPSIGHT_BROWSER"), settings.headed, settings.environment};
}

bool has_serial_shape(const std::string& id) {
  const auto fits = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == ':' || c == '-';
  };
  const bool simulator = id.size() == 36 && std::ranges::count(id, '-') == 4;
  return id.size() >= 4 && id.size() <= 128 && without_digits(id) != id && std::ranges::all_of(id, fits) && !simulator;
}

/// A serial that could be taken for a typing error gets a prefix.
std::string android_id(const std::string& serial) {
  return has_serial_shape(serial) ? serial : std::string(k_android_prefix) + serial;
}

bool has_prefix_and_name(const std::string& id, std::string_view prefix) {
  return id.starts_with(prefix) && id.size() > prefix.size() && escape(id) == id;
}

bool is_iphone_udid(const std::string& id) {
  return RE2::FullMatch(id, "0000[0-9A-F]{4}-[0-9A-F]{16}");
}

Path session_mark(const Path& folder) {
  return folder / "session";
}

void add_android_devices(Attached& attached, const Environment& environment) {
  const Result<std::vector<AdbDevice>> listed = AdbServer(environment).devices();
  for (const AdbDevice& device : listed.value_or(std::vector<AdbDevice>())) {
    if (std::string id = android_id(device.serial); platform_of(id) == Platform::android) {
      attached.devices.push_back({std::move(id), device.state == "device" ? "attached" : device.state,
                                  device.model.empty() ? "Android" : device.model});
    }
  }
  if (!listed && value_in(environment, "TAPSIGHT_ADB") != "off") {
    attached.remarks.push_back("no Android devices: " + listed.error().message);
  }
}

void add_ios_devices(Attached& attached, const Environment& environment, bool idle_too) {
  const Cancel never;
  const Result<std::vector<SimulatorRow>> listed = Xcode(environment).simulators(never);
  size_t running = 0;
  for (const SimulatorRow& row : listed.value_or(std::vector<SimulatorRow>())) {
    if (row.state.starts_with("Boot")) {
      attached.devices.push_back(
          {row.udid, row.state == "Booted" ? "attached" : "starting", row.name + ", " + row.system});
      ++running;
    } else if (idle_too) {
      attached.devices.push_back({row.udid, "shutdown", row.name + ", " + row.system});
    }
  }
  if (listed && listed->size() > running && !idle_too) {
    attached.remarks.push_back(fmt::format("{} more simulators: tapsight ios boot NAME", listed->size() - running));
  } else if (!listed && listed.error().code != Code::no_device) {
    attached.remarks.push_back("no simulators: " + listed.error().message);
  }
  if (const std::string url = value_in(environment, "TAPSIGHT_WDA_URL"); !url.empty()) {
    const Result<Json> info =
        Runner::at(url).and_then([&](const Runner& runner) { return runner.get("/wda/device/info", never, 3s); });
    attached.devices.push_back({std::string(k_runner_id), info ? "attached" : "offline",
                                info ? text_at(*info, "model") + ", by WebDriverAgent" : info.error().message,
                                running > 0 && (!info || flag_at(*info, "isSimulator"))});
  }
}

}  // namespace

Environment device_environment() {
  Environment environment;
  for (const char* name : {"PATH",
                           "HOME",
                           "DISPLAY",
                           "WAYLAND_DISPLAY",
                           "XAUTHORITY",
                           "http_proxy",
                           "https_proxy",
                           "no_proxy",
                           "TAPSIGHT_BROWSER",
                           "TAPSIGHT_ADB",
                           "TAPSIGHT_ANDROID_AGENT",
                           "ADB_SERVER_SOCKET",
                           "ANDROID_ADB_SERVER_ADDRESS",
                           "ANDROID_ADB_SERVER_PORT",
                           "ANDROID_SERIAL",
                           "ANDROID_HOME",
                           "ANDROID_SDK_ROOT",
                           "TAPSIGHT_XCRUN",
                           "TAPSIGHT_IDB_COMPANION",
                           "TAPSIGHT_WDA_URL",
                           "TAPSIGHT_IOS_READER",
                           "DEVELOPER_DIR"}) {
    environment[name] = environment_value(name);
  }
  if (std::string& adb = environment["TAPSIGHT_ADB"]; adb.empty()) {
    adb = environment_value("SIM_USE_ADB");
  }
  // The daemon has no working directory of the caller's.
  for (const char* name : {"TAPSIGHT_BROWSER", "TAPSIGHT_ADB", "TAPSIGHT_XCRUN", "TAPSIGHT_IDB_COMPANION"}) {
    if (std::string& program = environment[name]; program.find('/') != std::string::npos) {
      program = std::filesystem::absolute(program);
    }
  }
  return environment;
}

bool is_built_in(const std::string& id) {
  return id == k_built_in_device || has_prefix_and_name(id, "web:");
}

bool is_webdriver(const std::string& id) {
  return id == k_webdriver_device || has_prefix_and_name(id, "webdriver:");
}

std::string id_of_udid(const std::string& udid) {
  return udid.empty() || platform_of(udid) || is_iphone_udid(udid) ? udid : android_id(udid);
}

Result<Platform> platform_of(const std::string& id) {
  if (is_built_in(id) || is_webdriver(id)) {
    return Platform::web;
  }
  if (is_simulator_id(id) || id == k_runner_id || has_prefix_and_name(id, "wda:")) {
    return Platform::ios;
  }
  if (is_iphone_udid(id)) {
    return fail(Code::no_device, "an iPhone goes by the URL of its WebDriverAgent", "tapsight ios --help");
  }
  if (has_prefix_and_name(id, k_android_prefix) || has_serial_shape(id)) {
    return Platform::android;
  }
  return fail(Code::no_device, fmt::format("there is no device {}", quote(cut(id, 80))),
              "give an Android serial, a simulator's UDID, wda, or web for the built-in browser; see tapsight devices");
}

Result<Platform> platform_shown(const std::string& id, const Path& folder) {
  return is_webdriver(id) ? TRY(RemoteSession::load(id, folder)).facts().platform : platform_of(id);
}

Attached attached_devices(const Environment& environment, bool idle_too) {
  Attached attached;
  add_android_devices(attached, environment);
  add_ios_devices(attached, environment, idle_too);
  return attached;
}

std::string preferred_android_device(const Environment& environment) {
  const std::string serial = value_in(environment, "ANDROID_SERIAL");
  return serial.empty() || value_in(environment, "TAPSIGHT_ADB") == "off" ? "" : android_id(serial);
}

bool is_in_use(const std::string& id, const Path& folder) {
  return is_built_in(id)    ? Browser::runs_in(folder)
         : is_webdriver(id) ? RemoteSession::is_kept_in(folder)
                            : android_is_in_use(folder) || ios_is_in_use(folder);
}

bool is_session(const std::string& id, const Path& folder) {
  return is_webdriver(id) ? RemoteSession::is_kept_in(folder) : std::filesystem::exists(session_mark(folder));
}

Result<> keep_as_session(const Path& folder) {
  return write_file(session_mark(folder), "");
}

bool drop_as_session(const Path& folder) {
  std::error_code ignored;
  return std::filesystem::remove(session_mark(folder), ignored);
}

Result<> check_settings(const std::string& id, const Path& folder, const DeviceSettings& settings) {
  if (!is_built_in(id)) {
    return settings.headed    ? fail(Code::usage, "--headed is for the built-in browser", "add --device web")
           : is_webdriver(id) ? Result<>()
           : platform_of(id) == Platform::ios ? check_ios_settings(id, folder, settings.environment)
                                              : check_android_settings(folder, settings.environment);
  }
  if (settings.headed && Browser::runs_in(folder) && !Browser::is_headed(folder)) {
    return fail(Code::usage, "the browser is already running without a window", "end it first: tapsight daemon stop");
  }
  return {};
}

Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings) {
  const Platform platform = TRY(platform_of(id));
  if (is_webdriver(id)) {
    std::unique_ptr<RemoteDevice> device = remote_device(TRY(RemoteSession::load(id, folder)));
    if (settings.environment.empty()) {  // It is opened only to be let go.
      device->end_on_shut_down();
    }
    return device;
  }
  if (platform == Platform::ios) {
    return open_ios_device(id, folder, settings.environment);
  }
  if (platform == Platform::android) {
    return open_android_device(id.substr(id.starts_with(k_android_prefix) ? k_android_prefix.size() : 0), folder,
                               settings.environment);
  }
  return open_web_device(folder, browser_settings(settings), settings.may_start);
}

Result<Path> browser_program(const Environment& environment) {
  return find_browser(browser_settings({.environment = environment}));
}

Result<Path> adb_program(const Environment& environment) {
  return AdbServer(environment).program();
}

}  // namespace tapsight
