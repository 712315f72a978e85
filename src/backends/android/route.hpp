#pragma once

#include "backends/android/adb.hpp"
#include "device/device.hpp"

namespace tapsight {

struct AndroidDisplay {
  Point size;          ///< In pixels, as the user sees it.
  double density = 1;  ///< Pixels to a dp.
  int rotation = 0;
  int slop = 0;  ///< In pixels; 0 if it is not known.

  /// In dp. The first move rounds up to a pixel past the slop. Some views follow that pixel and some lose it.
  double touch_slop() const { return ((slop > 0 ? slop : std::round(8 * density)) + 0.55) / density; }
};

/// A read of the native screen, before its WebViews are looked into.
struct NativeReading {
  Reading reading;  ///< Its tree's page is the app's package.
  AndroidDisplay display;
  std::vector<std::string> toasts;
};

/// One of the two ways to read and drive an Android screen: the agent, or the stock commands.
class Route {
 public:
  Route() = default;
  Route(const Route&) = delete;
  Route& operator=(const Route&) = delete;
  virtual ~Route() = default;

  virtual Result<NativeReading> read(const ReadRequest& request, bool after_input, Instant deadline,
                                     const Cancel& cancel) = 0;

  /// The path is in whole pixels.
  virtual Result<> touch(const TouchPath& path, const Cancel& cancel) = 0;
  virtual void abandon_touch() = 0;

  virtual Result<> type(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> paste(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> press(Key key, const Cancel& cancel) = 0;

  /// A PNG file, which is scaled if that can be done on the device.
  virtual Result<std::string> capture(double scale, const Cancel& cancel) = 0;

  /// Calls the app's state kit. Null if it has none.
  virtual Result<Json> call_kit(const std::string& package, std::string_view method, std::string_view argument,
                                const Cancel& cancel) = 0;
};

/// Makes a dump of the whole display into a finished tree in dp.
Result<Tree> live_tree(std::string_view xml, const AndroidDisplay& display);

/// The error for a device that keeps the shell from injecting, as Xiaomi's do at first.
Failure input_forbidden();

/// The KeyEvent code of any key but `select_all`.
int key_code(Key key);

}  // namespace tapsight
