#pragma once

#include <optional>
#include <set>

#include "inspect/saved/saved_screen.hpp"

namespace tapsight {

size_t count_common(const std::set<std::string>& a, const std::set<std::string>& b);

/// The share of all their members that two sets have in common; 1 if both are empty.
double similarity(const std::set<std::string>& a, const std::set<std::string>& b);

/// The index of the saved screen that is most like this one in its lines and their places. Empty if none is close.
std::optional<size_t> most_similar_screen(const std::vector<SavedScreen>& saved, const SavedScreen& screen);

}  // namespace tapsight
