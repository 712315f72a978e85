#pragma once

#include "protocols/w3c/w3c_link.hpp"
#include "protocols/xcuitest/hid.hpp"

namespace tapsight {

/// The body of a request to /appium/settings, for a session of our own.
Json runner_settings();

/// Reads the focus and presses keys through WebDriverAgent, whether that is reached directly or behind Appium.
class RunnerClient : public Interface {
 protected:
  /// The tree of an application element, with the field that has the keyboard's focus marked.
  Result<Tree> tree_with_focus(Json application, const Json& scrollers, double scale, const Cancel& cancel);
  Result<> press_key(Key key, const Cancel& cancel);

 private:
  /// A GET, and a POST that counts as input. The paths are relative to the session.
  virtual Result<W3cReply> get_in_session(const std::string& path, const Cancel& cancel) = 0;
  virtual Result<> send_in_session(const std::string& path, const Cancel& cancel) = 0;

  virtual Result<> type(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> press_home_or_lock(Key key, const Cancel& cancel) = 0;
  /// `chord` is empty for a key that a keyboard does not have.
  virtual Result<> press_chord(const std::optional<Chord>& chord, const Cancel& cancel) = 0;

  Result<Json> look_up(const std::string& path, const Cancel& cancel);
  Result<std::string> active_element(const Cancel& cancel);
};

}  // namespace tapsight
