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

/// Appends the text from `--stdin` or `--file` to the words, and runs the plan.
Result<Reply> run_with_text(Arguments& arguments, Host& host);

/// Takes the text from the arguments. With `any_widget`, the field may also be a slider, a stepper or a picker.
Result<Work> plan_entry(Arguments& arguments, TextEntry entry, bool any_widget);
Result<Work> plan_insertion(Arguments& arguments, bool paste);

/// The reply of a command that has set a value. Even with `--quiet`, it says so if `what` could not be read back.
Reply entered_reply(ReadBack verdict, const Answer& answered, const AnswerOptions& options, std::string_view what);

}  // namespace tapsight
