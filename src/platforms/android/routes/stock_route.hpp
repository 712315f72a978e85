#pragma once

#include <set>

#include "platforms/android/adb/adb.hpp"
#include "protocols/uiautomator/route.hpp"

namespace tapsight {

/// The route that needs nothing but what Android ships: uiautomator, input, screencap and content.
class StockRoute final : public Route {
 public:
  explicit StockRoute(const Adb& adb) : m_adb(adb) {}

  int api_level = 0;

  /// Returns the value for `InputTraits::min_travel`, in dp.
  double min_travel() const;

  /// Call this when an app is reinstalled, since the new build may have a state kit.
  void forget_kits() { m_packages_without_kit.clear(); }

  Result<NativeReading> read(const ReadRequest& request, bool after_input, Instant deadline,
                             const Cancel& cancel) override;
  Result<> touch(const TouchPath& path, const Cancel& cancel) override;
  void abandon_touch() override;
  Result<> type(std::string_view text, const Cancel& cancel) override;
  Result<> paste(std::string_view text, const Cancel& cancel) override;
  Result<> press(Key key, const Cancel& cancel) override;
  Result<std::string> capture(double scale, const Cancel& cancel) override;
  Result<Json> call_kit(const std::string& package, std::string_view method, std::string_view argument,
                        const Cancel& cancel) override;
  Result<> run_input(const std::string& script, Millis duration, const Cancel& cancel);

 private:
  Result<std::string> dump(const Cancel& cancel);

  const Adb& m_adb;
  std::set<std::string> m_packages_without_kit;
  size_t m_focused_length = 0;  ///< The length of the focused field's text at the last read.
  Point m_finger_position;
};

/// Returns the `input` commands that best approximate a path in pixels.
Result<std::string> input_script(const TouchPath& path, int api_level);

/// Returns the `input` commands that type a text.
Result<std::string> typing_script(std::string_view text);

/// A PNG file of the display that is in use.
Result<std::string> screencap(const Adb& adb, const Cancel& cancel);

}  // namespace tapsight
