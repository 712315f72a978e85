#pragma once

#include <string>
#include <vector>

#include "platforms/android/adb/adb.hpp"

namespace tapsight {

struct BootedEmulator {
  std::string serial;
  std::string name;
};

/// The virtual devices that the SDK's emulator knows.
Result<std::vector<std::string>> emulator_names(const Environment& environment, const Cancel& cancel);

/// Starts the emulator unless it is running, and waits until Android has booted. The emulator keeps running after an
/// error. The name may be empty if there is only one emulator.
Result<BootedEmulator> boot_emulator(const std::string& name, const Environment& environment, const Path& log_folder,
                                     Millis max_wait, const Cancel& cancel);

/// Touches the fingerprint sensor through the emulator's console, using `adb emu`.
Result<> send_fingerprint(const Adb& adb, int finger, const Cancel& cancel);

}  // namespace tapsight
