#pragma once

#include "screen/model/tree.hpp"

namespace tapsight {

/// Corrects what Compose, Flutter and ViewPager2 report differently from Android's own views.
void correct_toolkits(Tree& tree);

}  // namespace tapsight
