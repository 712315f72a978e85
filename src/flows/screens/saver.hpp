#pragma once

#include "flows/screens/capture.hpp"

namespace tapsight {

/// Refuses a folder in which `--save-screens` would replace a file of the user's.
Result<> check_screens_replaceable(const FlowRun& run, const Path& folder);

/// Learns the noise of each screen of a run, and writes the screens.
class ScreenSaver {
 public:
  ScreenSaver(FlowRun& run, ScreenCapture& capture, const DeviceClient& client, Millis watch)
      : m_run(run), m_capture(capture), m_client(client), m_watch(watch) {}

  /// Adds the screen after the latest step.
  Result<> add(SavedScreen screen);

  /// If the flow began by opening a page, loads that page again in another tab, to learn which numbers differ between
  /// loads.
  void learn_from_reloads();

  Result<> write(const Path& folder);

 private:
  Result<Looks> load_repeatedly(const std::string& address);

  FlowRun& m_run;
  ScreenCapture& m_capture;
  const DeviceClient& m_client;
  Millis m_watch;
  SavedScreens m_saved;
  std::vector<size_t> m_steps;          ///< For each screen, its step's index.
  std::set<std::string> m_still_lines;  ///< The lines of the screens that were watched and had no noise.
  bool m_keeps_loading = false;         ///< The previous screen had a spinner that did not end.
  bool m_had_noise = false;             ///< The previous screen had.
};

}  // namespace tapsight
