#pragma once

#include "screen/screen.hpp"

namespace tapsight {

/// Names each control that has no name by the text that captions it, which then needs no line of its own.
void adopt_captions(Screen& screen);

}  // namespace tapsight
