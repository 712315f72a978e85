#pragma once

#include "commands/command.hpp"
#include "engine/answer.hpp"

namespace tapsight {

// What all actions share.

inline constexpr Millis k_longest_wait = 600s;
inline constexpr Millis k_longest_gesture = 60s;

Options answer_options();
Result<AnswerOptions> read_answer_options(const Arguments& arguments);

/// `--wait-timeout`, with the flags that name a target.
Options aiming_options();
Result<Millis> read_target_wait(const Arguments& arguments);

/// `lead` is a line that goes before the difference, unless the answer is quiet.
Reply action_reply(const Answer& answer, const AnswerOptions& options, const std::string& lead = {},
                   Json data = Json::object());

/// Work that sends input and then answers for it. `act` gives what it adds to the reply.
Result<Work> action(const Arguments& arguments, std::function<Result<Reply>(Session&)> act);

}  // namespace tapsight
