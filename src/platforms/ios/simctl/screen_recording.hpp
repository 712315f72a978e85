#pragma once

#include <functional>

#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// Records a simulator with simctl, which gets every frame, until `is_wanted` is false. `on_start` is called once
/// frames are being taken. `log_path` is a file for what simctl prints.
Result<> record_simulator(const Simctl& simctl, const Path& output, const Path& log_path,
                          const std::function<void()>& on_start, const std::function<bool()>& is_wanted);

}  // namespace tapsight
