#pragma once

#include <functional>
#include <set>

#include "base/os/files.hpp"
#include "flows/results.hpp"
#include "inspect/screen_changes.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

/// What `run` does with the screen after each step.
struct ReviewOptions {
  Path save_to;
  Path against;
  Millis watch{};                  ///< How long a screen that differs is watched, for what changes by itself.
  std::vector<std::string> sweep;  ///< The command that sweeps a screen; empty for none.

  bool compares() const { return !save_to.empty() || !against.empty(); }
};

/// Reads what `--save-screens` wrote for the flow, so that a missing or damaged file is found before any step runs.
Result<> load_earlier_screens(FlowRun& run, const Path& folder);

/// Reviews the screens of one run of one flow.
class Review {
 public:
  using Call = std::function<Result<Reply>(std::vector<std::string>)>;

  Review(FlowRun& run, const ReviewOptions& options, Call call, const Cancel& cancel)
      : m_run(run), m_options(options), m_call(std::move(call)), m_cancel(cancel) {}

  /// Adds its findings to the result of the latest step. Each is reported at the first step that shows it.
  Result<> after_step(const std::string& guarded_source);

  /// Call it for a flow that ran to its end.
  void after_flow();

  /// Saves the screens. Call it only for a flow that ran to its end, once its steps' text is final.
  Result<> save() const;

 private:
  Result<SavedScreen> take_screen(const char* part) const;
  Result<std::vector<std::string>> compare(const SavedScreen& now, StepResult& result);
  Result<std::vector<std::string>> sweep() const;

  FlowRun& m_run;
  const ReviewOptions& m_options;
  Call m_call;
  const Cancel& m_cancel;
  std::vector<std::pair<size_t, SavedScreen>> m_screens;  ///< With the index of the step.
  std::set<std::string> m_reported;
  size_t m_next_earlier = 0;
};

}  // namespace tapsight
