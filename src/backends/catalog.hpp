#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "device/device.hpp"

namespace tapsight {

// The one place that knows which platforms there are.

inline constexpr std::string_view k_built_in_device = "web";
inline constexpr std::string_view k_webdriver_device = "webdriver";

/// The caller's say in how a device is reached. It travels with each request.
struct DeviceSettings {
  bool may_start = false;
  bool headed = false;
  Environment environment;
};

/// The variables of this process that backends read or pass on. One that is unset is there, and empty.
Environment device_environment();

/// The platform that an id's shape picks, or the refusal of a mistyped id. A WebDriver device counts as the web here:
/// only its session tells what it shows.
Result<Platform> platform_of(const std::string& id);

bool is_built_in(const std::string& id);
bool is_webdriver(const std::string& id);

/// The id of the phone that Appium knows by this name.
std::string id_of_udid(const std::string& udid);

/// A phone or an emulator, as its platform's own tools list it.
struct AttachedDevice {
  std::string id;
  std::string state;  ///< "attached" if it can be driven.
  std::string name;
  bool spare = false;  ///< It is another way to a device that is listed, and so is used only by name.
};

struct Attached {
  std::vector<AttachedDevice> devices;
  std::vector<std::string> remarks;  ///< On what is missing from the list.
};

/// With `idle_too`, also the simulators that are shut down.
Attached attached_devices(const Environment& environment, bool idle_too = false);

/// As `platform_of`, but a WebDriver device gives what its session shows.
Result<Platform> platform_shown(const std::string& id, const Path& folder);

/// The device that ANDROID_SERIAL names, which rules out the other Android devices. Empty if it is unset.
std::string preferred_android_device(const Environment& environment);

/// Whether tapsight has started or taken up the device, and not let it go. `folder` is its private folder.
bool is_in_use(const std::string& id, const Path& folder);

/// Whether `session start` has chosen the device, which puts it before others that are in use.
bool is_session(const std::string& id, const Path& folder);

/// Makes a session of a device that is driven directly, until it is stopped.
Result<> keep_as_session(const Path& folder);
/// False if it was none.
bool drop_as_session(const Path& folder);

/// Refuses settings that the device, as it is running, cannot honour.
Result<> check_settings(const std::string& id, const Path& folder, const DeviceSettings& settings);

Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings);

Result<Path> browser_program(const Environment& environment);
Result<Path> adb_program(const Environment& environment);

}  // namespace tapsight
