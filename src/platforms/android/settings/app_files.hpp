#pragma once

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"

// A debuggable app's private files, through `run-as`.

namespace tapsight {

Result<SavedData> save_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel);

/// False unless the app is installed and debuggable.
Result<bool> can_reach_app_files(const Adb& adb, const std::string& package, const Cancel& cancel);

/// Stops the app. If it fails, `roll_back_app_files` gives the app its old files.
Result<> load_app_files(const Adb& adb, const std::string& package, const Path& folder, const Cancel& cancel);
Result<> roll_back_app_files(const Adb& adb, const std::string& package);

/// Stops the app and deletes its files. Unlike `pm clear`, this keeps its keys in the Keystore.
Result<> delete_app_files(const Adb& adb, const std::string& package, const Cancel& cancel);

}  // namespace tapsight
