#pragma once

#include <functional>
#include <optional>

#include "device/abilities.hpp"

namespace tapsight {

inline bool is_landscape(Orientation orientation) {
  return static_cast<int>(orientation) % 2 == 1;
}

inline bool is_landscape(const Rect& screen) {
  return screen.width > screen.height;
}

/// A point of the screen as the user sees it, on the axes of the upright panel.
Point on_panel(Point point, Orientation orientation, const Rect& screen);

/// The frame of the element at a point that is given as the companion takes it. Frames are as the user sees them.
using FrameProbe = std::function<Result<std::optional<Rect>>(Point)>;

/// Whether an element that was hit at `point`, sent with this rotation, rules out every other rotation.
bool proves_turn(const Rect& screen, Orientation turn, Point point, const Rect& hit);

/// The rotation to apply to a point before sending it, found by hit tests. It is portrait for a companion that
/// rotates points itself. Empty if no hit test tells the rotations apart.
Result<std::optional<Orientation>> calibrate(const Tree& tree, Orientation likely, const FrameProbe& probe);

}  // namespace tapsight
