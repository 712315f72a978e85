#pragma once

#include <re2/re2.h>

#include "platforms/android/adb/adb.hpp"
#include "platforms/native_apps.hpp"

namespace tapsight {

// Queries and commands that use Android's shell, with either our agent or the stock commands.

/// Returns what the last match captured. For `wm`, that is the "Override" value if any, or else the "Physical" one.
std::string last_match(std::string_view text, const RE2& pattern);

struct BootInfo {
  int api_level = 0;
  bool booted = false;
  std::string boot_id;
  double time = 0;            ///< The device's current time, in seconds.
  std::string emulator_name;  ///< Empty for a phone.
};
Result<BootInfo> read_boot_info(const Adb& adb);

enum class LockState { unlocked, locked, asleep };
Result<LockState> lock_state(const Adb& adb);

/// Wakes the screen, and dismisses a lock screen that needs no PIN or password.
Result<> wake_and_unlock(const Adb& adb, const Cancel& cancel);

Result<DeviceDetails> device_details(const Adb& adb);

Result<RunningApp> focused_app(const Adb& adb, int api_level);

Result<std::vector<int>> processes_of(const Adb& adb, const std::string& package);

/// Locks the display's rotation at this number of quarter turns.
Result<> lock_rotation(const Adb& adb, int api_level, int turns);

/// Reads whether auto-rotation is on, and the rotation that is used when it is off.
Result<Json> rotation_settings(const Adb& adb);
Result<> restore_rotation_settings(const Adb& adb, const Json& settings);

}  // namespace tapsight
