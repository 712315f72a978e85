#pragma once

#include "engine/conditions/exploration.hpp"
#include "explore/survey/survey.hpp"
#include "verbs/spec/device_client.hpp"

namespace tapsight {

/// Lines of a flow.
using Steps = std::vector<std::string>;

/// The command that plays the steps, such as `batch 'open localhost' 'tap Cart'`. A shell and a flow read it alike.
std::string batch_line(const Steps& steps);

/// The app that is explored, and the limits.
struct ExploreScope {
  std::string app;  ///< Its id, or the address of its first page.
  bool is_page = false;
  bool allows_writes = false;
  std::vector<std::string> avoided;
  Path app_file;  ///< If another built-in device can install the app, its file.
  Json mocks;
  std::string encoded_app;  ///< In base64, since a token in `app` is masked, as in all that the daemon answers.

  /// The step that starts the app, or that opens one of its pages.
  std::string opening_step(const std::string& address = "") const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExploreScope, app, is_page, allows_writes, avoided, app_file, mocks, encoded_app)

/// Which app is in front on the client's device.
Result<ExploreScope> find_app(const DeviceClient& client);

/// Drives one device for `explore`, with the commands that a user would give.
class Visitor {
 public:
  Visitor(Host& host, std::string device, ExploreScope scope);

  /// Saves the app's data, and starts to hold back requests. Returns the folder with the data, or an empty path if the
  /// device cannot save it.
  Result<Path> begin();

  /// Starts a new built-in device with the app, and gives it the data in the folder.
  Result<> begin_as_copy(const Path& data);

  /// Puts the app's data back, or stops a copy. It works after a cancel too.
  Result<> end();

  /// Plays steps that begin with an opening step. With `restores`, the app first gets its saved data.
  Result<> replay(const Steps& steps, bool restores = true);
  Result<> play(const Steps& steps);

  Result<Survey> survey();
  Result<Steps> steps_for(const std::string& key, bool has_scrolled);

  /// The faults of the screen's elements.
  Result<Json> inspect();
  std::string picture();

  const ExploreScope& scope() const { return m_scope; }
  const DeviceClient& client() const { return m_client; }
  const std::string& device() const { return m_device; }

 private:
  Host& m_host;
  std::string m_device;
  ExploreScope m_scope;
  DeviceClient m_client;
  Path m_data;
  Fd m_lock;
  bool m_is_copy = false;
};

}  // namespace tapsight
