#pragma once

#include <set>

#include "flows/results.hpp"
#include "inspect/screen_changes.hpp"
#include "verbs/spec/device_client.hpp"

namespace tapsight {

/// What `run` does with the screen after each step.
struct ReviewOptions {
  Path save_to;
  Path against;
  Millis watch{};  ///< How long to watch a screen that differs, to learn which parts change on their own.
  std::optional<Arguments> sweep;  ///< The `check --sweep` command, if screens are to be swept.

  bool captures_screens() const { return !save_to.empty() || !against.empty(); }
};

/// Reads what `--save-screens` wrote for the flow, so that a missing or damaged file is found before any step runs.
Result<> load_saved_screens(FlowRun& run, const Path& folder);

/// Reviews the screens of one run of one flow.
class Review {
 public:
  Review(FlowRun& run, const ReviewOptions& options, const DeviceClient& client)
      : m_run(run), m_options(options), m_client(client) {}

  /// Adds findings to the result of the latest step. Each finding is reported only at the first step that shows it.
  Result<> after_step(const std::string& redacted_source);

  /// For a flow that ran to its end: notes any saved screens that it did not reach, and saves the new screens.
  Result<> finish();

 private:
  Result<std::vector<std::string>> compare(const SavedScreen& current_screen, StepResult& result);
  Result<std::vector<std::string>> sweep() const;

  FlowRun& m_run;
  const ReviewOptions& m_options;
  const DeviceClient& m_client;
  std::vector<std::pair<size_t, SavedScreen>> m_screens;  ///< Each captured screen, after its step's index.
  std::set<std::string> m_reported;
  size_t m_next_saved = 0;
};

}  // namespace tapsight
