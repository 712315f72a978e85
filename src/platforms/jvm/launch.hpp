#pragma once

#include "platforms/jvm/confinement.hpp"
#include "platforms/jvm/runtime.hpp"

namespace tapsight {

/// Where one app's JVM finds its files.
struct JvmFolders {
  JavaInstall java;
  Path runtime;
  Path app;

  /// The app's translated classes. They outlive the device, and no other app can change them.
  Path class_cache() const { return runtime / "classes" / app.filename(); }
};

/// The command that starts the JVM. It gets none of the user's environment.
Result<Launch> jvm_launch(const JvmFolders& folders);

/// The app's own folder, and what Java needs of the system.
AllowedPaths jvm_paths(const JvmFolders& folders);

}  // namespace tapsight
