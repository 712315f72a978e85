#pragma once

#include "engine/act/scroll.hpp"

namespace tapsight {

using EntryFinder = std::function<std::vector<Entry>(const Screen&)>;

/// Scrolls page by page, no further than `limit`, until the target is visible. `sign` is 1 for down or right, and -1
/// for up or left. Skips pages when the tree or the rows' numbers give the distance to the target. `find`, if given,
/// says which entries are the target.
Result<Scrolled> scroll_until(Session& session, View view, int scroller, Axis axis, int sign, const Target& target,
                              double limit, const EntryFinder& find = {});

}  // namespace tapsight
