#pragma once

#include "base/json.hpp"
#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// Compiles kits/ios into the folder, unless that is done. Returns the variables that load the kit into an app and make
/// it listen on `socket`.
Result<Environment> build_state_kit(const Xcode& xcode, const Path& folder, const Path& socket, const Cancel& cancel);

/// Sends a request to the kit and returns its response, or null if it does not answer in time.
Json ask_state_kit(const Path& socket, const Json& request, Millis max_wait, const Cancel& cancel);

}  // namespace tapsight
