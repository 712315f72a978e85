#pragma once

#include <memory>
#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "platforms/webdriver/remote_session.hpp"

namespace tapsight {

/// What a browser and an app behind a WebDriver server have in common.
class RemoteDevice : public Device, public SystemServices {
 public:
  explicit RemoteDevice(RemoteSession session) : m_session(std::move(session)) {}

  /// Configures the session for the engine, once. Settings that the server refuses are skipped.
  virtual void prepare(const Cancel& cancel) = 0;

  /// Makes `shut_down` end the session. Otherwise the session survives, for the daemon that starts next.
  void end_on_shut_down() { m_ends_session = true; }

  void abandon_touch() override {}
  Result<std::string> capture(bool full, const Cancel& cancel) override;
  bool idle(Instant until, const Cancel& wake) override;
  void shut_down() override;
  void hand_over(Millis /*max_wait*/) override {}

  Result<> paste(std::string_view text, const Cancel& cancel) override;
  Result<Orientation> orientation() override;
  Result<> turn(Orientation wanted, const Cancel& cancel) override;

 protected:
  RemoteSession& session() { return m_session; }

  /// Plays a touch path. `scale` converts the screen's units to the server's.
  Result<> play(const TouchPath& path, double scale, const Cancel& cancel);

  /// Presses the key of each character.
  Result<> type_keys(std::string_view text, const Cancel& cancel);

  /// Call one of Appium's `mobile:` methods: `query_driver` for a query, `send_to_driver` for input.
  Result<Json> query_driver(std::string_view method, const Json& options, const Cancel& cancel);
  Result<> send_to_driver(std::string_view method, const Json& options, const Cancel& cancel, Millis duration = 0ms);
  static Json driver_call(std::string_view method, const Json& options);

  /// Sends the request that opens `target`.
  Result<> open_with_request(const std::string& target, const std::string& path, const Json& body,
                             const Cancel& cancel);

  /// Stops, installs, uninstalls or clears an app. The drivers differ only in their parameters' names.
  Result<> change_app_by_driver(const AppChange& change, const char* id_parameter, const char* path_parameter,
                                const Cancel& cancel);

  /// The names from a JSON object with one member per app.
  static std::vector<std::string> app_names(const Json& listed);
  static bool is_link(const std::string& target) { return target.find(':') != std::string::npos; }
  static Failure no_such_key();

 private:
  RemoteSession m_session;
  bool m_ends_session = false;
};

std::unique_ptr<RemoteDevice> remote_browser(RemoteSession session);
std::unique_ptr<RemoteDevice> remote_android_app(RemoteSession session);
std::unique_ptr<RemoteDevice> remote_ios_app(RemoteSession session);

/// Creates the right kind of device for the session.
std::unique_ptr<RemoteDevice> remote_device(RemoteSession session);

}  // namespace tapsight
