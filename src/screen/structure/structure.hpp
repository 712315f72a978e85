#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Finds the dialogs, rows, records and title of a screen that has its entries and lists.
Structure find_structure(const Screen& screen);

}  // namespace tapsight
