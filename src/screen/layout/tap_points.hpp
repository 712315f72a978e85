#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Sets each entry's tap point: the middle of its visible part, moved aside where another control would get the touch.
void choose_tap_points(Screen& screen);

}  // namespace tapsight
