#include "gesture/paths.hpp"

#include <numbers>

namespace tapsight {
namespace {

/// A pause of over 200 ms before the finger lifts resets the platform's velocity tracker, and so prevents a fling.
constexpr Millis k_end_pause = 250ms;

template <typename PointAt>
Stroke sample_stroke(Millis start, Millis duration, int steps, PointAt point_at) {
  steps = std::clamp<int>(steps, 1, std::max<int>(1, static_cast<int>(duration.count())));
  Stroke stroke{{0ms, point_at(0.0)}};
  for (int step = 1; step <= steps; ++step) {
    stroke.push_back({start + duration * step / steps, point_at(static_cast<double>(step) / steps)});
  }
  return stroke;
}

Stroke straight_stroke(Point from, Point to, Millis start, Millis duration, int steps) {
  return sample_stroke(start, duration, steps, [&](double progress) { return from + (to - from) * progress; });
}

Stroke with_end_pause(Stroke stroke) {
  stroke.push_back({stroke.back().at + k_end_pause, stroke.back().point});
  return stroke;
}

}  // namespace

TouchPath press_path(const std::vector<Point>& points, Millis hold) {
  TouchPath path{.paced = hold != k_tap_time};
  for (const Point point : points) {
    path.strokes.push_back({{0ms, point}, {hold, point}});
  }
  return path;
}

TouchPath two_finger_path(Point centre, double width, Millis hold) {
  constexpr double k_gap = 50;
  const Point offset{(width > 0 ? std::min(k_gap, width / 2) : k_gap) / 2, 0};
  return press_path({centre - offset, centre + offset}, hold);
}

TouchPath double_tap_path(Point point) {
  return {.strokes = {{{0ms, point}, {40ms, point}}, {{110ms, point}, {150ms, point}}}};
}

double stroke_length(const Stroke& stroke) {
  double length = 0;
  for (size_t i = 1; i < stroke.size(); ++i) {
    length += (stroke[i].point - stroke[i - 1].point).length();
  }
  return length;
}

int smooth_steps(Millis duration) {
  return std::max(8, static_cast<int>(duration / 16ms));
}

TouchPath lines_path(const std::vector<std::pair<Point, Point>>& lines, Millis duration, int steps) {
  TouchPath path;
  for (const auto& [from, to] : lines) {
    path.strokes.push_back(straight_stroke(from, to, 0ms, duration, steps));
  }
  return path;
}

TouchPath drag_path(Point from, Point to, Millis hold, Millis duration) {
  return {.strokes = {with_end_pause(straight_stroke(from, to, hold, duration, smooth_steps(duration)))}};
}

TouchPath slide_path(Point from, Point turn, Point to) {
  Stroke stroke = straight_stroke(from, turn, 0ms, 48ms, 3);
  const Stroke rest = straight_stroke(turn, to, 48ms, 48ms, 3);
  stroke.insert(stroke.end(), rest.begin() + 1, rest.end());
  stroke.push_back({stroke.back().at + 100ms, to});
  return {.strokes = {std::move(stroke)}};
}

TouchPath scroll_path(Point from, Point to) {
  return {.strokes = {with_end_pause(straight_stroke(from, to, 0ms, 160ms, 10))}, .paced = false};
}

TouchPath repeated_path(const TouchPath& drag, int times) {
  const Point from = drag.strokes[0].front().point;
  const Point to = drag.strokes[0].back().point;
  TouchPath path{.paced = false};
  for (Millis start = 0ms; times > 0; --times, start += 140ms) {
    path.strokes.push_back({{start, from}, {start + 16ms, to}, {start + 124ms, to}});
  }
  return path;
}

TouchPath eased_scroll_path(Point from, Point to, double slop) {
  const Point past_slop = from + (to - from) * std::min(1.0, slop / (to - from).length());
  Stroke stroke = sample_stroke(40ms, 224ms, 14,
                                [&](double progress) { return to - (to - past_slop) * std::pow(1 - progress, 3); });
  stroke[0].at = 16ms;
  stroke.insert(stroke.begin(), {0ms, from});
  return {.strokes = {with_end_pause(std::move(stroke))}};
}

TouchPath twist_path(const Twist& twist, Millis duration, int steps) {
  TouchPath path;
  for (const double side : {-1.0, 1.0}) {
    path.strokes.push_back(with_end_pause(sample_stroke(0ms, duration, steps, [&](double progress) {
      const double angle = twist.degrees * progress * std::numbers::pi / 180;
      return twist.centre +
             Point{std::cos(angle), std::sin(angle)} * (side * twist.radius * (1 + (twist.scale - 1) * progress));
    })));
  }
  return path;
}

std::optional<Point> first_point_outside(const TouchPath& path, const Rect& area) {
  for (const Stroke& stroke : path.strokes) {
    for (const Waypoint& waypoint : stroke) {
      if (!area.contains(waypoint.point)) {
        return waypoint.point;
      }
    }
  }
  return std::nullopt;
}

}  // namespace tapsight
