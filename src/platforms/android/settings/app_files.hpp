#pragma once

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"

// A debuggable app's private files, through `run-as`.

namespace tapsight {

Result<SavedData> save_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel);

/// Stops the app. Its files are replaced only after all the saved files have been unpacked.
Result<> load_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel);

}  // namespace tapsight
