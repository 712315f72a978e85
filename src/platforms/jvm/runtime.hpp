#pragma once

#include "base/os/process.hpp"

namespace tapsight {

/// The classes of agents/jvm. It is empty in a build that had no JDK.
std::string_view device_jar();

struct JavaInstall {
  Path home;
  int version = 0;

  Path program() const { return home / "bin/java"; }
};

/// Finds Java 17 or later: in JAVA_HOME, on the PATH, or in Android Studio.
Result<JavaInstall> find_java(const Environment& environment);

/// The folder with Android and this build's `device_jar`. All devices share it.
Result<Path> jvm_runtime_folder(const Environment& environment);
bool is_runtime_installed(const Path& folder);

/// Downloads and prepares the runtime unless that has been done, and returns its folder.
Result<Path> install_jvm_runtime(const Environment& environment, const std::function<void(std::string_view)>& progress,
                                 const Cancel& cancel);

}  // namespace tapsight
