#pragma once

#include "platforms/ios/ios_device.hpp"
#include "platforms/ios/wda/runner.hpp"

namespace tapsight {

/// A simulator, through idb's companion and simctl. The runner, if there is one, plays two-finger gestures.
std::unique_ptr<IosDevice> simulator_device(IosContext place, const std::string& udid, std::optional<Runner> runner);

}  // namespace tapsight
