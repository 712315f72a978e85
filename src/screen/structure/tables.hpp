#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Finds the declared tables, and the grids of values whose lines stand in columns. Gives their entries a `spot`.
void find_tables(Screen& screen);

}  // namespace tapsight
