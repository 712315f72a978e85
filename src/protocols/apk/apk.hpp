#pragma once

#include <set>

#include "base/os/files.hpp"

namespace tapsight {

/// What an APK says about itself.
struct Apk {
  std::string package;
  int min_sdk = 1;
  bool debuggable = false;
  std::set<std::string> permissions;
  std::set<std::string> native_libraries;  ///< Their file names, such as libflutter.so.
};

/// Whether a path or a `file:` URL is named like an APK, or like a bundle of them.
bool is_android_package_file(const std::string& name);

/// Fails if the file is damaged, too large, or only a part of an app.
Result<Apk> read_apk(const Path& file);

}  // namespace tapsight
