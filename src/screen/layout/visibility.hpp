#pragma once

#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// Clips each node by the screen and its scrollers, and takes away what bars, keyboards and windows hide.
std::vector<Place> locate_nodes(const Tree& tree);

}  // namespace tapsight
