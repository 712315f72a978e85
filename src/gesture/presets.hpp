#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "gesture/touch_path.hpp"

namespace tapsight {

/// A named gesture. Directions are the finger's.
struct Preset {
  enum class Kind { stroke, edge, fling, pinch, rotation, two_fingers };

  std::string_view name;
  Kind kind = Kind::stroke;
  Millis duration;
  Point direction;    ///< Of a stroke, an edge swipe or a fling.
  double amount = 0;  ///< A pinch's scale, or a rotation's degrees clockwise.
};

std::span<const Preset> gesture_presets();

/// The user's overrides of a preset.
struct Tuning {
  std::optional<Millis> duration;
  std::optional<int> steps;
  std::optional<double> amount;  ///< For a rotation, in the preset's own direction.
  std::optional<double> radius;
};

/// `area` is the screen, a target's visible part, or an empty rectangle at a point.
TouchPath preset_path(const Preset& preset, const Tuning& tuning, const Rect& area, const Rect& screen);

}  // namespace tapsight
