#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Browsers and iOS redirect a touch to a control that is up to this far away.
inline constexpr double k_touch_reach = 12;

/// Sets each entry's tap point: the middle of its visible part, moved aside where another control would get the touch.
void choose_tap_points(Screen& screen);

}  // namespace tapsight
