#pragma once

#include "base/json.hpp"
#include "base/os/process.hpp"

namespace tapsight {

/// A file that passes a device's state to the next process. The device is in use while the file exists.
struct SavedState {
  Path path;
  int version = 1;

  bool exists() const;
  /// Returns null if there is no file, or if it has another format version.
  Json load() const;
  /// Also stores `settings`, the environment variables that must not change while the device is in use.
  void save(Json state, const Environment& settings) const;
  void remove() const;

  /// Fails if the settings differ from the saved ones.
  Result<> check(const Environment& settings) const;
  /// The saved settings, for a process that takes over the device only to release it.
  Result<Environment> settings() const;
};

}  // namespace tapsight
