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

/// Starts the emulator unless it runs, and waits until Android has booted. It is left running in any case. An empty
/// name stands for the only one that there is.
Result<BootedEmulator> boot_emulator(const std::string& name, const Environment& environment, const Path& log_folder,
                                     Millis max_wait, const Cancel& cancel);

/// Through the emulator's console, which adb knows how to log in to.
Result<> send_fingerprint(const Adb& adb, int finger, const Cancel& cancel);

}  // namespace tapsight
