#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Labels each unlabelled control with its caption, and removes the caption's own line.
void adopt_captions(Screen& screen);

}  // namespace tapsight
