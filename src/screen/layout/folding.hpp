#pragma once

#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// Decides which nodes get a line, and folds the text inside each control into it. Entries come in tree order.
std::vector<Entry> fold_entries(const Tree& tree, const std::vector<Place>& places);

}  // namespace tapsight
