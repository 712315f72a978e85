#pragma once

#include "flows/screens/capture.hpp"

namespace tapsight {

/// Reads what `--save-screens` wrote for the flow, so that a missing or damaged file is found before any step runs.
Result<> load_saved_screens(FlowRun& run, const Path& folder);

/// Compares each screen of a run with the one that was saved.
class ScreenComparer {
 public:
  ScreenComparer(FlowRun& run, ScreenCapture& capture, const DeviceClient& client, Path folder, Millis watch)
      : m_run(run),
        m_saved(run.saved),
        m_capture(capture),
        m_client(client),
        m_folder(std::move(folder)),
        m_watch(watch) {}

  /// The differences of the screen after the latest step, apart from those that an earlier step showed. If it
  /// waits for something that is late, `latest` becomes the screen that it compared in the end.
  Result<std::vector<std::string>> compare(SavedScreen& latest);

  void skip_screen() { ++m_next_screen; }

  /// Notes the errors of work that the last step began, and that outlasted its answer.
  Result<> add_late_errors();

  /// For a flow that ran to its end: notes the saved screens that it did not reach, and the toasts that never came.
  void finish();

 private:
  /// A screen that has been compared.
  struct Visit {
    size_t step = 0;
    size_t saved = 0;
    std::vector<std::string> notices;
    std::set<std::string> lines;
  };

  LineChanges compare_once(size_t index, SavedScreen current) const;
  Result<LineChanges> compare_patiently(size_t index, SavedScreen& current);
  Result<LineChanges> compare_format_1(size_t index, const SavedScreen& current);
  bool is_expected(const std::string& notice, size_t index) const;
  bool is_brief(const std::string& text) const;

  FlowRun& m_run;
  const SavedScreens& m_saved;
  ScreenCapture& m_capture;
  const DeviceClient& m_client;
  Path m_folder;
  Millis m_watch;
  std::vector<Visit> m_visits;
  size_t m_next_screen = 0;
  std::set<std::string> m_reported;
};

}  // namespace tapsight
