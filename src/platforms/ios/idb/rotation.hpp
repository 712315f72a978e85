#pragma once

#include <functional>
#include <optional>

#include "device/abilities.hpp"

namespace tapsight {

inline bool is_landscape(const Rect& screen) {
  return screen.width > screen.height;
}

/// Converts a point as the user sees it to the coordinates of the panel: the physical display, held in portrait.
Point on_panel(Point point, Orientation orientation, const Rect& screen);

/// Hit-tests a point in the companion's coordinates, and returns the element's frame as the user sees it.
using FrameProbe = std::function<Result<std::optional<Rect>>(Point)>;

/// Whether an element that was hit at `point`, sent with this rotation, rules out every other rotation.
bool confirms_rotation(const Rect& screen, Orientation rotation, Point point, const Rect& hit);

/// The rotation to apply to a point before sending it, found by hit tests. It is portrait for a companion that
/// rotates points itself. Empty if no hit test tells the rotations apart.
Result<std::optional<Orientation>> calibrate(const Tree& tree, Orientation likely, const FrameProbe& probe);

}  // namespace tapsight
