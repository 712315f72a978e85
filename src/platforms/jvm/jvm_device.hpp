#pragma once

#include "base/os/process.hpp"
#include "device/device.hpp"

namespace tapsight {

/// Whether the device has been started in this folder and not yet stopped.
bool jvm_is_in_use(const Path& folder);

Result<std::unique_ptr<Device>> open_jvm_device(const Path& folder, const Environment& environment, bool may_start);

}  // namespace tapsight
