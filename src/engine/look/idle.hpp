#pragma once

#include <span>

#include "device/pending.hpp"

// The one decision on whether a screen is idle. docs/actions.md gives the rules.

namespace tapsight {

/// What an action has brought up that may go away by itself.
enum class Offer { none, control, toast };

/// Why the screen is being read, and what has happened on it so far.
struct IdleQuestion {
  bool after_input = false;
  bool awaits_slow_work = false;  ///< An action's answer follows.
  bool for_picture = false;
  bool was_blank = false;  ///< The last look was blank too.
  Offer offer = Offer::none;
  bool is_late = false;  ///< The deadline has passed.
};

struct IdleDecision {
  enum class Step { done, wait, report };

  Step step = Step::done;
  std::string reason;  ///< What is pending, unless the step is `done`.
};

/// The kinds of pending work that are waited for whatever the screen shows. A device may block until none is left.
std::vector<Pending::Kind> blocking_kinds(const IdleQuestion& question);

IdleDecision decide_idle(std::span<const Pending> pending, const IdleQuestion& question);

/// Whether a second look, which awaits slow work, could show more.
bool has_slow_work(std::span<const Pending> pending);

/// What an answer must name although it was not waited for; usually empty. A timer is named only if nothing changed.
std::string unawaited_work(std::span<const Pending> pending, bool changed);

}  // namespace tapsight
