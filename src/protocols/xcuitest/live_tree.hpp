#pragma once

#include <sys/types.h>

#include "base/json.hpp"
#include "device/device.hpp"

namespace tapsight {

// A screen that is to be touched needs more than a dump says: what scrolls, and what lies on top of what.

/// The companion's tree has groups only, so their shapes tell which are bars and which scroll. `scrollers` is the
/// state kit's list, or null.
Result<Tree> companion_tree(Json application, const Json& scrollers);

/// What a hit test has found, unless it is part of the status bar or the keyboard.
Result<std::optional<Node>> companion_hit(const Json& element, pid_t app);

Result<Tree> runner_tree(Json application, const Json& scrollers);

/// Marks the focused field. The runner's own flag is for Apple TV. `rect` is its active element's frame, or null.
void mark_focus(Tree& tree, const Json& rect);

inline Failure no_css_on_ios() {
  return fail(Code::unsupported, "css= does not reach web content on iOS", "use a label or a ref: tapsight ui");
}

}  // namespace tapsight
