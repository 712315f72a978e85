#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// Checks the app's file that the first word names, and has the device get ready for it. If that is an APK and no
/// Android device is attached, it chooses the built-in one. Returns the file's absolute path.
Result<Path> prepare_install(Arguments& arguments, Host& host);

}  // namespace tapsight
