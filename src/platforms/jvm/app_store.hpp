#pragma once

#include "device/abilities.hpp"
#include "protocols/apk/apk.hpp"

namespace tapsight {

/// Reads the APK, and fails if the built-in device cannot run it.
Result<Apk> read_runnable_apk(const Path& file);

/// The installed apps. Each has a folder with its base.apk, and with `data`, the only place where it may write.
/// An app must not be running while its files are changed.
class AppStore {
 public:
  explicit AppStore(const Path& device_folder) : m_folder(device_folder / k_profiles_folder / "apps") {}

  std::vector<std::string> packages() const;
  Path folder_of(const std::string& package) const { return m_folder / package; }
  /// Has the profile of the app's WebViews. The app cannot write there, since the browser is not confined.
  Path browser_folder_of(const std::string& package) const { return m_folder.parent_path() / "browsers" / package; }
  Result<> check_installed(const std::string& package) const;

  /// Keeps the data of an earlier build.
  Result<> install(const Path& file, const std::string& package) const;

  /// Makes any change but `install`.
  Result<> change(const AppChange& change) const;

  /// Makes the next start begin at the app's first screen.
  void forget_screens(const std::string& package) const;

  Result<SavedData> save_data(const std::string& package, const Path& checkpoint) const;
  Result<> load_data(const std::string& package, const Path& checkpoint) const;
  Result<> roll_back_data(const std::string& package) const;

 private:
  Result<> change_permissions(const AppChange& change) const;

  Path m_folder;
};

}  // namespace tapsight
