#pragma once

#include "platforms/android/adb/adb.hpp"
#include "platforms/filming.hpp"

namespace tapsight {

/// Unlike screenrecord, single pictures have no limit of time and leave no file on the device. Without an agent at
/// `agent_socket` they come from screencap.
Filming::Take android_frames(Adb adb, const std::string& agent_socket, double scale);

}  // namespace tapsight
