#pragma once

#include "device/device.hpp"
#include "protocols/uiautomator/uiautomator.hpp"

namespace tapsight {

/// The native screen, before the pages of its WebViews are merged in.
struct NativeReading {
  Reading reading;  ///< `reading.tree.page` is the app's package.
  AndroidDisplay display;
  std::vector<std::string> toasts;
};

/// One of the two ways to read and drive an Android screen: the agent, or the stock commands.
class Route : public Interface {
 public:
  virtual Result<NativeReading> read(const ReadRequest& request, bool after_input, Instant deadline,
                                     const Cancel& cancel) = 0;

  /// Plays a gesture, whose points are in whole pixels.
  virtual Result<> touch(const TouchPath& path, const Cancel& cancel) = 0;
  virtual void abandon_touch() = 0;

  virtual Result<> type(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> paste(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> press(Key key, const Cancel& cancel) = 0;

  /// Returns a PNG screenshot. A route that cannot scale it on the device ignores `scale`.
  virtual Result<std::string> capture(double scale, const Cancel& cancel) = 0;

  /// Calls the app's state kit. Returns null if the app has no kit.
  virtual Result<Json> call_kit(const std::string& package, std::string_view method, std::string_view argument,
                                const Cancel& cancel) = 0;
};

/// The error for input whose answer never came.
inline Failure input_lost(const Error& cause) {
  return cause.code == Code::cancelled
             ? fail(Code::cancelled, "cancelled", {}, Sent::unknown)
             : fail(Code::outcome_unknown, cause.message, "look before trying again: tapsight ui", Sent::unknown);
}

/// The error for a device that does not let the shell inject input, as Xiaomi devices do by default.
inline Failure input_forbidden() {
  return fail(Code::unsupported, "the device does not let the shell send input",
              "in Developer options, turn on \"USB debugging (Security settings)\", and restart the device");
}

}  // namespace tapsight
