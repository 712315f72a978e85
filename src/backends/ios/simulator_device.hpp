#pragma once

#include "backends/ios/ios_device.hpp"
#include "backends/ios/runner.hpp"

namespace tapsight {

/// A simulator, through idb's companion and simctl. The runner, if there is one, plays what two fingers do.
std::unique_ptr<IosDevice> simulator_device(IosPlace place, const std::string& udid, std::optional<Runner> runner);

}  // namespace tapsight
