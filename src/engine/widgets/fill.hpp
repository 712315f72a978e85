#pragma once

#include "engine/act/text_entry.hpp"

namespace tapsight {

/// Gives the entry's `field` a value: by typing, or by touch if it is a slider, a stepper, a wheel or a date's picker.
Result<Entered> fill_in(Session& session, const TextEntry& entry, const AnswerOptions& options);

}  // namespace tapsight
