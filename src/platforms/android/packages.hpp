#pragma once

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// Apps, through `am` and `pm`. Both report most failures in their text, with status 0.
class Packages {
 public:
  Packages(const Adb& adb, const Cancel& cancel) : m_adb(adb), m_cancel(cancel) {}

  Result<std::vector<std::string>> list(bool system_too) const;

  /// Launches a package or a `package/activity`, or follows a link. Gives the package that took it, if Android says.
  Result<std::string> open(const std::string& what, const Json& extras) const;

  Result<> change(const AppChange& change) const;

 private:
  Result<ShellOutput> act(const std::string& script, Millis limit = 60s) const;
  Result<> expect_installed(const std::string& package) const;
  Result<> change_all_permissions(const std::string& package, AppChange::Kind kind) const;
  Result<std::string> launcher_activity(const std::string& package) const;
  Result<> install(const Path& file) const;

  const Adb& m_adb;
  const Cancel& m_cancel;
};

}  // namespace tapsight
