#pragma once

#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// Succeeds only once the simulator's pasteboard has been read back with this text.
Result<> set_pasteboard(const Simctl& simctl, std::string_view text, const Cancel& cancel);

}  // namespace tapsight
