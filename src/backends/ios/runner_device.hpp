#pragma once

#include "backends/ios/ios_device.hpp"
#include "backends/ios/runner.hpp"

namespace tapsight {

/// An iPhone, or a simulator, that is driven through WebDriverAgent alone.
std::unique_ptr<IosDevice> runner_device(IosPlace place, Runner runner);

}  // namespace tapsight
