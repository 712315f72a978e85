#pragma once

#include <map>

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// Manages apps through `am` and `pm`. Both report most failures only in their output, with exit status 0.
class Packages {
 public:
  Packages(const Adb& adb, const Cancel& cancel) : m_adb(adb), m_cancel(cancel) {}

  Result<std::vector<std::string>> list(bool include_system) const;

  /// Launches a package or a `package/activity`, or opens a link. Returns the package that opened, if it is known.
  /// Unless `link_handler` is empty, only that package may take the link.
  Result<std::string> open(const std::string& target, const Json& extras, const std::string& link_handler = {}) const;

  /// Ends the process of an app that is not in front, and keeps its task. Android may refuse, with no error.
  Result<> request_kill(const std::string& package) const;

  Result<> add_media(const Path& file) const;

  Result<> change(const AppChange& change) const;

 private:
  struct Permission {
    bool is_granted = false;
    std::string flags;
  };

  /// The app's permissions that a user could change, by name.
  Result<std::map<std::string, Permission>> runtime_permissions(const std::string& package) const;
  Result<ShellOutput> run_with_side_effects(const std::string& script, Millis timeout = 60s) const;
  Result<> check_installed(const std::string& package) const;
  Result<> change_all_permissions(const std::string& package, AppChange::Kind kind) const;
  Result<std::string> launcher_activity(const std::string& package) const;
  Result<> push_file(const Path& file, const std::string& device_path) const;
  Result<> install(const Path& file) const;

  const Adb& m_adb;
  const Cancel& m_cancel;
};

}  // namespace tapsight
