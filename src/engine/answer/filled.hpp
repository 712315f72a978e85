#pragma once

#include "engine/session.hpp"

namespace tapsight {

/// A quiet step prints no screen. So this adds a notice for each value that an earlier step set and this step has
/// changed, and for a checkbox that ignored its tap.
void check_filled_widgets(Session& session, const Screen& screen, bool has_changed);

/// Before a touch: fails once if a value that a quiet step set has changed since the last step.
Result<> refuse_changed_widgets(Session& session, const Screen& screen);

}  // namespace tapsight
