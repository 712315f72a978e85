#pragma once

#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// The ports that a link names on localhost, also in a link within it, as an Expo development build's has.
std::vector<int> local_ports(const std::string& link);

/// Makes those ports on the device lead to the adb server's machine, as `adb reverse` does. A port that is already
/// reversed is left as it is. Returns a note for each port that it changed, or could not.
Result<std::vector<std::string>> reverse_local_ports(const Adb& adb, const std::string& link);

}  // namespace tapsight
