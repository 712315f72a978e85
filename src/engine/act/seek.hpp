#pragma once

#include "engine/act/scroll.hpp"

namespace tapsight {

/// Scrolls until the target is visible. `sign` is 1 for down or right, -1 for up or left. It scrolls page by page, and
/// skips pages when the tree or the rows' numbers give the distance to the target.
Result<Scrolled> scroll_until(Session& session, View view, int scroller, Axis axis, int sign, const Target& target,
                              double limit);

}  // namespace tapsight
