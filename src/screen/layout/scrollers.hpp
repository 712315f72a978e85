#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Whether a node scrolls along an axis, as far as the tree tells.
bool scrolls_along(const Screen& screen, int node, Axis axis);

/// The scroller with the largest visible area, not counting the area of nested scrollers, or -1 if there is none.
/// With `within`, only that node's descendants count.
int default_scroller(const Screen& screen, Axis axis, int within = -1);

/// The scroller under a point; -1 if there is none.
int innermost_scroller_at(const Screen& screen, Point point);

/// The largest part of a scroller that no bar covers.
Rect uncovered_area(const Screen& screen, int scroller);

/// Whether a finger that comes down on the node to drag along the axis may change it, as it does a slider or a map.
bool is_changed_by_drag(const Node& node, Axis axis);

/// Where a finger may come down to scroll forward (`sign` is 1) or back (-1). Nullopt if it would change something
/// wherever it did.
std::optional<Point> drag_start(const Screen& screen, int scroller, Axis axis, double sign);

/// Sets the screen's main scroller, and adds an entry for each other scroller that has more to show.
void mark_scrollers(Screen& screen);

/// Whether a page's node is out of view only because a scripted carousel shows another of its slides.
bool is_on_other_slide(const Screen& screen, int node);

/// Sets `Place::closed` for offscreen entries that no scroller can bring into view, such as those of a closed drawer.
void mark_closed_panels(Screen& screen);

}  // namespace tapsight
