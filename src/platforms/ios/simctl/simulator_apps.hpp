#pragma once

#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// Manages a simulator's apps. An instance lives for one command.
class SimulatorApps {
 public:
  SimulatorApps(const Simctl& simctl, const Cancel& cancel) : m_simctl(simctl), m_cancel(cancel) {}

  Result<std::vector<std::string>> list(bool include_system) const;
  /// Returns the process id. A running app is brought to the foreground, and does not get the variables.
  Result<pid_t> launch(const std::string& app, const Environment& variables, std::vector<std::string> arguments) const;
  Result<> open_url(const std::string& url) const;
  Result<> change(const AppChange& change) const;
  Result<SavedData> save(const std::string& app, const Path& folder) const;
  /// Stops the app. If it fails, `roll_back` gives the app its old data.
  Result<> load(const std::string& app, const Path& folder) const;
  Result<> roll_back(const std::string& app) const;
  Result<> push(const std::string& app, const std::string& payload) const;
  Result<> add_media(const Path& file) const;

 private:
  Result<Path> data_folder(const std::string& app) const;
  Result<Path> container(const std::string& app, const char* kind) const;
  Result<> replace_preferences(const Path& data, const std::string& app, const Path& source) const;
  Result<> clear(const std::string& app) const;
  Result<> run_checked(const std::string& verb, std::vector<std::string> rest, std::string hint,
                       Millis max_wait = 60s) const;

  const Simctl& m_simctl;
  const Cancel& m_cancel;
};

}  // namespace tapsight
