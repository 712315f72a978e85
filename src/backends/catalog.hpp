#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "device/device.hpp"

namespace tapsight {

// The one place that knows which platforms there are.

inline constexpr std::string_view k_built_in_device = "web";

/// The caller's say in how a device is reached. It travels with each request.
struct DeviceSettings {
  bool may_start = false;
  bool headed = false;
  Environment environment;
};

/// The variables of this process that backends read or pass on. One that is unset is there, and empty.
Environment device_environment();

/// The platform that an id's shape picks, or the refusal of a mistyped id.
Result<Platform> platform_of(const std::string& id);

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

Attached attached_devices(const Environment& environment);

/// The device that ANDROID_SERIAL names, which rules out the other Android devices. Empty if it is unset.
std::string preferred_android_device(const Environment& environment);

/// Whether tapsight has started or taken up the device, and not let it go. `folder` is its private folder.
bool is_in_use(const std::string& id, const Path& folder);

/// Refuses settings that the device, as it is running, cannot honour.
Result<> check_settings(const std::string& id, const Path& folder, const DeviceSettings& settings);

Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings);

Result<Path> browser_program(const Environment& environment);
Result<Path> adb_program(const Environment& environment);

}  // namespace tapsight
