#pragma once

#include "base/json.hpp"
#include "base/os/process.hpp"

namespace tapsight {

/// What a backend leaves for the next process that drives its device. The device is in use while the file exists.
struct SavedState {
  Path path;
  int version = 1;

  bool exists() const;
  /// Null if there is no file, or if it has another format version.
  Json load() const;
  /// `settings` are those that the device keeps while it is in use.
  void save(Json state, const Environment& settings) const;
  void remove() const;

  /// Refuses settings other than those that were saved.
  Result<> check(const Environment& settings) const;
  /// The saved settings, for a process that takes over the device only to release it.
  Result<Environment> settings() const;
};

}  // namespace tapsight
