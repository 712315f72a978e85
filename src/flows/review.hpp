#pragma once

#include "flows/screens/comparer.hpp"
#include "flows/screens/saver.hpp"

namespace tapsight {

/// What `run` does with the screen after each step.
struct ReviewOptions {
  Path save_to;
  Path against;
  Millis watch{};                  ///< How long to watch a screen for what changes by itself, or for what is late.
  std::optional<Arguments> sweep;  ///< The `check --sweep` command, if screens are to be swept.
  bool only_captures = false;      ///< This is an earlier run of `--runs`, which keeps its screens in the `FlowRun`.
  std::vector<SavedScreen> map;    ///< For `--map`.
};

/// Reviews the screens of one run of one flow.
class Review {
 public:
  Review(FlowRun& run, const ReviewOptions& options, const DeviceClient& client)
      : m_run(run),
        m_options(options),
        m_client(client),
        m_capture(run, client),
        m_saver(run, m_capture, client, options.watch),
        m_comparer(run, m_capture, client, options.against, options.watch) {}

  /// Adds findings to the result of the latest step. Each finding is reported only at the first step that shows it.
  Result<> after_step(const std::string& redacted_source);

  /// Passes over the next saved screen, whose absence the caller reports.
  void skip_saved_screen() { m_comparer.skip_screen(); }

  /// For a flow that ran to its end, while it still has its device.
  Result<> after_flow();

  /// For a flow that passed: notes what it did not show, and saves the new screens.
  Result<> finish();

 private:
  Result<std::vector<std::string>> sweep() const;
  Result<SavedScreen> capture(const std::string& redacted_source, const CaptureOptions& options);

  FlowRun& m_run;
  const ReviewOptions& m_options;
  const DeviceClient& m_client;
  ScreenCapture m_capture;
  ScreenSaver m_saver;
  ScreenComparer m_comparer;
  std::set<std::string> m_swept_faults;
};

}  // namespace tapsight
