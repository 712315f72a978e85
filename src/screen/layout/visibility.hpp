#pragma once

#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// Clips each node by the screen and its scrollers, and subtracts the areas that bars, keyboards and windows cover.
std::vector<Place> compute_places(const Tree& tree);

}  // namespace tapsight
