#pragma once

#include "platforms/ios/ios_device.hpp"
#include "platforms/ios/wda/runner.hpp"

namespace tapsight {

/// An iPhone, or a simulator, that is driven through WebDriverAgent alone.
std::unique_ptr<IosDevice> runner_device(IosContext place, Runner runner);

}  // namespace tapsight
