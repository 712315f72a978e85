#pragma once

#include <memory>
#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "platforms/webdriver/remote_session.hpp"

namespace tapsight {

/// What a browser and an app behind a WebDriver server have in common.
class RemoteDevice : public Device, public Opener, public Clipboard, public Health, public Rotatable {
 public:
  explicit RemoteDevice(RemoteSession session) : m_session(std::move(session)) {}

  /// Configures the session for the engine, once. Settings that the server refuses are skipped.
  virtual void prepare(const Cancel& cancel) = 0;

  /// Makes `shut_down` end the session. Otherwise it lives on, so that a daemon's idle exit costs nothing.
  void end_on_shut_down() { m_ends_session = true; }

  void abandon_touch() override {}
  Result<std::string> capture(bool full, const Cancel& cancel) override;
  bool idle(Instant until, const Cancel& wake) override;
  void shut_down() override;
  void hand_over(Millis /*max_wait*/) override {}

  Result<> paste(std::string_view text, const Cancel& cancel) override;
  std::vector<Report> take_reports() override { return std::exchange(m_reports, {}); }
  bool has_logs() const override { return false; }
  Result<Orientation> orientation() override;
  Result<> turn(Orientation wanted, const Cancel& cancel) override;

 protected:
  RemoteSession& session() { return m_session; }
  void report(Report::Kind kind, std::string text);

  /// `scale` is the server's units for each of the screen's.
  Result<> play(const TouchPath& path, double scale, const Cancel& cancel);

  /// Presses the key of each character.
  Result<> type_keys(std::string_view text, const Cancel& cancel);

  /// Call one of Appium's `mobile:` methods: `ask_driver` for a query, `tell_driver` for input.
  Result<Json> ask_driver(std::string_view method, const Json& options, const Cancel& cancel);
  Result<> tell_driver(std::string_view method, const Json& options, const Cancel& cancel, Millis duration = 0ms);
  static Json driver_call(std::string_view method, const Json& options);

  /// Makes the request that opens `what`.
  Result<> open_by(const std::string& what, const std::string& path, const Json& body, const Cancel& cancel);

  /// The names from a JSON object with one member per app.
  static std::vector<std::string> app_names(const Json& listed);
  static bool is_link(const std::string& what) { return what.find(':') != std::string::npos; }
  static Failure no_such_key();

 private:
  RemoteSession m_session;
  std::vector<Report> m_reports;
  bool m_ends_session = false;
};

std::unique_ptr<RemoteDevice> remote_browser(RemoteSession session);
std::unique_ptr<RemoteDevice> remote_android_app(RemoteSession session);
std::unique_ptr<RemoteDevice> remote_ios_app(RemoteSession session);

/// Picks whichever of the three suits the session.
std::unique_ptr<RemoteDevice> remote_device(RemoteSession session);

}  // namespace tapsight
