#pragma once

#include "engine/answer/answer.hpp"
#include "verbs/spec/verb.hpp"

// What all actions share.

namespace tapsight {

inline constexpr Millis k_max_gesture_time = 60s;

/// `--no-wait` and `--settle-timeout`, for a verb that reads the screen once it is idle.
Options waiting_options();
Option settle_option();
Option quiet_option();
Option strip_option();

/// `--quiet`, `--strip` and `waiting_options`, for an action.
Options answer_options();
AnswerOptions read_answer_options(const Arguments& arguments);

/// For an action on a target: `--wait-timeout`, the flags that name a target, and `answer_options`.
Options aiming_options();

/// Builds an action's reply. `first_line` is printed before the difference, unless the answer is quiet.
Reply action_reply(const Answer& answer, const AnswerOptions& options, const std::string& first_line = {},
                   Json data = Json::object());

/// Work that calls `act` to send input, waits for the screen to be idle, and adds what changed to `act`'s reply.
Result<Work> action(const Arguments& arguments, std::function<Result<Reply>(Session&)> act,
                    Millis default_wait = k_settle_timeout);

}  // namespace tapsight
