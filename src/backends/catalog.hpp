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

std::string device_description(const std::string& id);

/// Whether the device can be driven now. `folder` is its private folder.
bool is_attached(const std::string& id, const Path& folder);

/// Refuses settings that the device, as it is running, cannot honour.
Result<> check_settings(const std::string& id, const Path& folder, const DeviceSettings& settings);

Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings);

/// What a platform needs from this machine: its path, or what is wrong.
struct Prerequisite {
  std::string name;
  Result<Path> found;
};
std::vector<Prerequisite> check_prerequisites(const Environment& environment);

}  // namespace tapsight
