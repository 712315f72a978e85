#pragma once

#include "engine/memory/history.hpp"
#include "engine/memory/secrets.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {

/// Adds the command that the session has just run to the history, with refs and secrets replaced.
void record_step(Session& session, Arguments arguments, bool succeeded);

/// The comment that a recorded flow has beside a step with this caveat. Empty for `Caveat::none`.
std::string_view caveat_text(Caveat caveat);

struct RecordedFlow {
  std::string text;
  std::vector<std::string> steps;      ///< Without those that are left out.
  std::vector<std::string> variables;  ///< The names that stand for the steps' secrets.
  std::set<Caveat> caveats;

  /// What to tell someone who has saved the flow at this path.
  std::string summary(const std::string& path) const;
};

using StepPosition = std::deque<PastStep>::const_iterator;

/// The last step before `end` that opened an app, or else the first step.
StepPosition last_open_before(const History& history, const StepPosition& end);

RecordedFlow recorded_flow(const StepPosition& first, const StepPosition& end, Secrets& secrets);

}  // namespace tapsight
