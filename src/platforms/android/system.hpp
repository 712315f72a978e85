#pragma once

#include <map>

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

// What both routes ask of Android's own shell commands.

struct BootFacts {
  int api_level = 0;
  bool booted = false;
  std::string boot_id;
  double time = 0;
};
Result<BootFacts> boot_facts(const Adb& adb);

enum class LockState { unlocked, locked, asleep };
Result<LockState> lock_state(const Adb& adb);

/// Wakes the screen and dismisses a lock screen that asks for nothing.
Result<> wake_and_unlock(const Adb& adb, const Cancel& cancel);

/// Names and values to show the user, in the order to print them.
Result<std::vector<std::pair<std::string, std::string>>> device_details(const Adb& adb);

Result<RunningApp> focused_app(const Adb& adb, int api_level);

Result<std::vector<int>> processes_of(const Adb& adb, const std::string& package);

/// Locks the display's rotation at this number of quarter turns.
Result<> lock_rotation(const Adb& adb, int api_level, int turns);

/// Whether the screen turns by itself, and how it is locked if not.
Result<Json> rotation_settings(const Adb& adb);
Result<> restore_rotation_settings(const Adb& adb, const Json& settings);

}  // namespace tapsight
