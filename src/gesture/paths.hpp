#pragma once

#include <optional>
#include <utility>

#include "gesture/touch_path.hpp"

namespace tapsight {

inline constexpr Millis k_tap_time = 50ms;

/// One finger on each point, held for a time.
TouchPath press_path(const std::vector<Point>& points, Millis hold = k_tap_time);

/// Two fingers side by side, close enough that both land on a target of this width. A width of 0 means no limit.
TouchPath two_finger_path(Point centre, double width, Millis hold);

TouchPath double_tap_path(Point point);

/// The number of moves that makes a motion of this duration smooth.
int smooth_steps(Millis duration);

/// Each finger moves in a straight line at constant speed, and lifts while moving, so that the content flings.
TouchPath lines_path(const std::vector<std::pair<Point, Point>>& lines, Millis duration, int steps);

/// Holds at the start, to pick something up, and pauses at the end, to prevent a fling.
TouchPath drag_path(Point from, Point to, Millis hold, Millis duration);

/// Drags a slider's knob from `from` to `turn` and then to `to`, and pauses there.
TouchPath slide_path(Point from, Point turn, Point to);

/// A drag with no fling.
TouchPath scroll_path(Point from, Point to);

/// The same drag repeated, with as few move events as possible.
TouchPath repeated_path(const TouchPath& drag, int times);

/// A `scroll_path` for Android. Its first move only crosses the touch slop, since a view that intercepts a drag
/// discards that move. It then slows down, since Android extrapolates positions and an abrupt stop overshoots.
TouchPath eased_scroll_path(Point from, Point to, double slop);

/// Two fingers opposite each other, whose distance from the centre and angle change evenly.
struct Twist {
  Point centre;
  double radius = 0;
  double scale = 1;
  double degrees = 0;  ///< Clockwise.
};
TouchPath twist_path(const Twist& twist, Millis duration, int steps);

double stroke_length(const Stroke& stroke);

/// The first point of a path that is outside an area, if any.
std::optional<Point> first_point_outside(const TouchPath& path, const Rect& area);

}  // namespace tapsight
