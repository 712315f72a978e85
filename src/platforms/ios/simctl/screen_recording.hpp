#pragma once

#include <functional>

#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// Records a simulator with simctl, which gets every frame. See `Recorder`. simctl's output goes to `log_path`.
Result<> record_simulator(const Simctl& simctl, const Path& output, const Path& log_path,
                          const std::function<void()>& on_start, const std::function<bool()>& keep_recording);

}  // namespace tapsight
