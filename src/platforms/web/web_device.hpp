#pragma once

#include <memory>

#include "device/device.hpp"
#include "protocols/chromium/browser.hpp"

namespace tapsight {

/// The built-in device: the browser that was left in the folder, or else a new one if `may_start`.
Result<std::unique_ptr<Device>> open_web_device(const Path& folder, const BrowserSettings& settings, bool may_start);

}  // namespace tapsight
