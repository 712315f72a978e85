#pragma once

#include <span>

#include "device/pending.hpp"

// Decides whether a screen is idle. docs/actions.md gives the rules.

namespace tapsight {

/// UI that an action has opened and that may disappear by itself, such as an Undo button.
enum class TransientUi { none, control, toast };

/// Why the screen is being read, and what has happened on it so far.
struct IdleContext {
  bool after_input = false;
  bool awaits_slow_work = false;  ///< Also wait for slow timers. It is set before an action's answer.
  bool for_screenshot = false;
  bool was_blank = false;  ///< The last look was blank too.
  TransientUi transient_ui = TransientUi::none;
  bool timed_out = false;  ///< The deadline has passed.
};

struct IdleDecision {
  enum class Step { done, wait, report_unsettled };

  Step step = Step::done;
  std::string reason;  ///< What is pending, unless the step is `done`.
};

/// The kinds of pending work that are always awaited, regardless of the screen's content. A device may block until none
/// is left.
std::vector<Pending::Kind> blocking_kinds(const IdleContext& context);

IdleDecision decide_idle(std::span<const Pending> pending, const IdleContext& context);

/// Pending work that was not waited for, but must be reported. Usually empty. A poll counts only if nothing changed.
std::string unawaited_work(std::span<const Pending> pending, bool changed);

}  // namespace tapsight
