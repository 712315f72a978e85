#pragma once

#include "engine/session.hpp"

namespace tapsight {

/// For a quiet step, which prints nothing: gives notice of each value that an earlier one set and this one has
/// changed, and of a box that did not take its tap. A button may be meant to change any of them.
void check_filled_widgets(Session& session, const Screen& screen, bool has_changed);

}  // namespace tapsight
