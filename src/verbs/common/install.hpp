#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// The Android device that is named, in use or attached, or else the built-in one.
Result<std::string> device_for_apk(const Arguments& arguments, Host& host);

/// Checks the app's file that the first word names, and has the device get ready for it. Returns the file's absolute
/// path.
Result<Path> prepare_install(Arguments& arguments, Host& host);

}  // namespace tapsight
