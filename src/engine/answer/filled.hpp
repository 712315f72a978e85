#pragma once

#include "engine/session.hpp"

namespace tapsight {

/// After a quiet step, adds a notice for each value that an earlier step set and this step has changed, and for a
/// checkbox that ignored its tap. `has_changed` says whether the step may have changed the screen.
void check_filled_widgets(Session& session, const Screen& screen, bool is_settled);

/// Fails if a value that a quiet step set has changed since. The new value is recorded, so a second try succeeds.
Result<> refuse_changed_widgets(Session& session, const Screen& screen);

}  // namespace tapsight
