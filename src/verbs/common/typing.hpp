#pragma once

#include "engine/act/text_entry.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/targets.hpp"

// What `type`, `fill` and `paste` share.

namespace tapsight {

inline constexpr Word k_typed_word{"TEXT", Type::secret};

Options typing_options();
Option slowly_option();

/// `--in` and `--replace`, with `typing_options` and `answer_options`.
Options insertion_options();

/// Appends the text from `--stdin` or `--file` to the words, and runs the command on the device.
Result<Reply> run_with_text(Arguments& arguments, Host& host);

/// Plans typing the next word. With `any_widget`, the field may also be a slider, a stepper or a picker.
Result<Work> plan_entry(Arguments& arguments, TextEntry entry, bool any_widget);
Result<Work> plan_insertion(Arguments& arguments, bool paste);

/// The reply of a command that has set a value. If `what` could not be read back, it says so even with `--quiet`.
Reply entered_reply(ReadBack verdict, const Answer& answered, const AnswerOptions& options, std::string_view what);

}  // namespace tapsight
