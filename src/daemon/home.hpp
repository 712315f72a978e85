#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"

namespace tapsight {

/// One device's private folder. Its name is a hash of the id, which may be long and hold slashes.
struct DeviceFolder {
  std::string id;
  Path path;

  Path socket() const { return path / "socket"; }
  Path log() const { return path / "daemon.log"; }

  /// Takes the device's lock, which the kernel releases when the descriptor closes. Empty if another process has it.
  /// The file is never deleted, since a lock on a deleted file would exclude nobody.
  Result<Fd> try_lock() const;
};

/// `TAPSIGHT_HOME` or its default, which may not exist yet.
Path home_path();

/// Creates `TAPSIGHT_HOME` if needed, and checks that it is private.
Result<Path> prepare_home();

/// Creates and checks both `TAPSIGHT_HOME` and the device's folder in it.
Result<DeviceFolder> prepare_device_folder(const std::string& id);

/// The folders of all devices that have been used.
Result<std::vector<DeviceFolder>> known_device_folders();

}  // namespace tapsight
