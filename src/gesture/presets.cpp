#include "gesture/presets.hpp"

#include "gesture/paths.hpp"

namespace tapsight {
namespace {

using Kind = Preset::Kind;

constexpr Point k_up{0, -1};
constexpr Point k_down{0, 1};
constexpr Point k_left{-1, 0};
constexpr Point k_right{1, 0};
constexpr double k_edge_inset = 20;
constexpr double k_degrees_per_second = 180;

constexpr auto k_presets = std::to_array<Preset>({
    {"pinch-out", Kind::pinch, 500ms, {}, 2},
    {"pinch-in", Kind::pinch, 500ms, {}, 0.5},
    {"rotate-cw", Kind::rotation, 500ms, {}, 90},
    {"rotate-ccw", Kind::rotation, 500ms, {}, -90},
    {"two-finger-tap", Kind::two_fingers, k_tap_time},
    {"two-finger-long-press", Kind::two_fingers, 800ms},
    {"fling-up", Kind::fling, 100ms, k_up},
    {"fling-down", Kind::fling, 100ms, k_down},
    {"fling-left", Kind::fling, 100ms, k_left},
    {"fling-right", Kind::fling, 100ms, k_right},
    {"scroll-up", Kind::stroke, 500ms, k_up},
    {"scroll-down", Kind::stroke, 500ms, k_down},
    {"scroll-left", Kind::stroke, 500ms, k_left},
    {"scroll-right", Kind::stroke, 500ms, k_right},
    {"swipe-from-left-edge", Kind::edge, 300ms, k_right},
    {"swipe-from-right-edge", Kind::edge, 300ms, k_left},
    {"swipe-from-top-edge", Kind::edge, 300ms, k_down},
    {"swipe-from-bottom-edge", Kind::edge, 300ms, k_up},
});

TouchPath one_finger_path(const Preset& preset, const Rect& area, const Rect& screen, Millis duration, int steps) {
  const Axis axis = preset.direction.x != 0 ? Axis::x : Axis::y;
  const double extent = area.empty() ? screen.extent(axis) : area.extent(axis);
  double half_length = extent / (preset.kind == Kind::fling ? 4 : 8);
  if (preset.kind == Kind::edge) {
    half_length = extent / 2 - std::min(k_edge_inset, extent / 10);
  }
  // On a small target, the stroke must still be too long for a tap.
  const Point from = area.centre() - preset.direction * half_length;
  return lines_path({{from, from + preset.direction * std::max(half_length * 2, 40.0)}}, duration, steps);
}

}  // namespace

std::span<const Preset> gesture_presets() {
  return k_presets;
}

TouchPath preset_path(const Preset& preset, const Tuning& tuning, const Rect& area, const Rect& screen) {
  if (preset.kind == Kind::two_fingers) {
    return two_finger_path(area.centre(), area.width, tuning.duration.value_or(preset.duration));
  }
  const double sign = preset.amount < 0 ? -1 : 1;
  const double degrees = preset.kind == Kind::rotation ? sign * tuning.amount.value_or(std::abs(preset.amount)) : 0;
  const Millis duration = tuning.duration.value_or(
      std::max(preset.duration, Millis(rounded(std::abs(degrees) * 1000 / k_degrees_per_second))));
  const int steps = tuning.steps.value_or(std::max(smooth_steps(duration), rounded(std::abs(degrees) / 5)));
  if (preset.kind != Kind::pinch && preset.kind != Kind::rotation) {
    return one_finger_path(preset, area, screen, duration, steps);
  }
  // Both fingers must land on a target that is narrower than the default spread.
  const double default_radius = std::max(80.0, 0.15 * screen.short_side());
  const double radius =
      tuning.radius.value_or(area.empty() ? default_radius : std::min(default_radius, area.width * 0.4));
  const double scale = preset.kind == Kind::pinch ? tuning.amount.value_or(preset.amount) : 1;
  return twist_path({area.centre(), radius, scale, degrees}, duration, steps);
}

}  // namespace tapsight
