#pragma once

#include <sys/types.h>

#include "base/json.hpp"
#include "device/device.hpp"

namespace tapsight {

// Builds trees for a live screen. Unlike a dump's, they say what scrolls and what covers what.

/// The companion's tree has groups only, so their shapes tell which are bars and which scroll. `scrollers` is the
/// state kit's list, or null.
Result<Tree> tree_from_idb(Json application, const Json& scrollers);

/// Converts the element that a hit test found. Empty for a part of the status bar or the keyboard.
Result<std::optional<Node>> node_from_idb_hit_test(const Json& element, pid_t app);

Result<Tree> tree_from_wda(Json application, const Json& scrollers);

/// Marks the field at `rect`, which may be null, as focused. WebDriverAgent's own focus flag works only on Apple TV.
void mark_focus(Tree& tree, const Json& rect);

inline Failure no_css_on_ios() {
  return fail(Code::unsupported, "css= does not reach web content on iOS", "use a label or a ref: tapsight ui");
}

}  // namespace tapsight
