#pragma once

#include "flows/results.hpp"
#include "verbs/spec/device_client.hpp"

namespace tapsight {

inline constexpr Millis k_watch_interval = 100ms;

struct CaptureOptions {
  int version = k_screens_version;  ///< Format 1 has only what is in view, and no colours.
  bool awaits_cosmetics = true;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaptureOptions, version, awaits_cosmetics)

/// Reads the screens of one run of a flow.
class ScreenCapture {
 public:
  ScreenCapture(FlowRun& run, const DeviceClient& client) : m_run(run), m_client(client) {}

  /// The screen has the notices and the logged errors that have come since the previous capture.
  Result<SavedScreen> capture(const CaptureOptions& options);

  /// A later look at the same step. It keeps the earlier look's notices.
  Result<SavedScreen> capture_again(const SavedScreen& earlier);

  /// Waits a little for timers that the last action set, and returns the errors since the previous capture.
  Result<std::vector<std::string>> await_late_errors();

  /// Looks again and again with no input, for half of `max_time`, or for all of it while that could show more noise.
  Result<Looks> watch(SavedScreen first, Millis max_time, int version);

 private:
  FlowRun& m_run;
  const DeviceClient& m_client;
  size_t m_next_notice = 0;
};

/// A JPEG of the screen. `folder` is the device's.
Result<std::string> take_screenshot(const DeviceClient& client, const Path& folder);

/// The name of the screens that `explore` saves, in place of a flow's.
inline constexpr const char* k_map_name = "app-map";

Path screens_file(const Path& folder, const FlowRun& run);

/// The pictures are numbered like the screens in the `.screens` file.
Path picture_file(const Path& folder, const FlowRun& run, size_t screen);

inline constexpr size_t k_max_screens_file_bytes = size_t{64} << 20U;

}  // namespace tapsight
