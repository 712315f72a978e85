#pragma once

#include "engine/scroll.hpp"

namespace tapsight {

/// Scrolls until the target is in sight. `sign` is 1 for down or right, -1 for up or left. It goes by pages, and passes
/// over them where the tree or the numbers in the rows tell how far off the target is.
Result<Scrolled> scroll_until(Session& session, View view, int scroller, Axis axis, int sign, const Target& target,
                              double limit);

}  // namespace tapsight
