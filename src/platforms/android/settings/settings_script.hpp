#pragma once

#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// Runs a script and returns its output. The output is checked too, since many commands exit with 0 after a failure.
Result<std::string> run_settings_script(const Adb& adb, const std::string& script);

}  // namespace tapsight
