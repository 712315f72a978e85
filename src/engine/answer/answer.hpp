#pragma once

#include "engine/session.hpp"

namespace tapsight {

struct AnswerOptions {
  bool wait = true;
  bool quiet = false;
  Millis max_wait = k_settle_timeout;
  bool is_own_step = true;     ///< The changes that a quiet command causes count as known to the caller.
  bool checks_values = false;  ///< Nobody reads the answer, so set values are tracked as they are for a quiet step.
};

/// What an action prints.
struct Answer {
  bool changed = false;
  bool settled = false;
  std::string text;
  std::string caveats;   ///< The lines that end the text, as `unsettled_lines` gives them.
  int server_error = 0;  ///< The page's HTTP status, if that is 500 or more.
};

/// Waits for the screen to be idle after input, and gives the difference from what the caller was last shown.
Result<Answer> answer(Session& session, const AnswerOptions& options);

/// The same, for a view that the action has already waited for.
Answer answer_with(Session& session, View& view, const AnswerOptions& options);

/// Adds the screen's difference to an error's message.
Failure with_screen_diff(Session& session, View& view, Failure failure);

/// The look that follows input. It waits for the screen to be idle even under `--no-wait`, and otherwise for slow work
/// too. A message that appears and disappears meanwhile is reported as a toast.
Result<View> look_for_answer(Session& session, const AnswerOptions& options);

/// The `!` lines for a view that is unsettled or not fully searched. Each begins with a line break. Usually empty.
std::string unsettled_lines(const View& view);

}  // namespace tapsight
