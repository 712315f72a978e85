#pragma once

#include "engine/session.hpp"

namespace tapsight {

/// For a quiet step, which prints nothing: gives notice of each value that an earlier one set and this one has
/// changed, and of a box that did not take its tap. A button may be meant to change any of them.
void check_filled_widgets(Session& session, const Screen& screen, bool has_changed);

/// Before a touch: fails once if a value that a quiet step set has changed since the last step.
Result<> refuse_changed_widgets(Session& session, const Screen& screen);

}  // namespace tapsight
