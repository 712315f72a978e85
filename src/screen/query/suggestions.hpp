#pragma once

#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

// Suggestions for the error when a target matches nothing, or several elements.

/// The few entries whose names are most like a text, best first. Covered entries are left out.
std::vector<Entry> nearest_entries(const Screen& screen, const std::string& text);

/// For each of several entries with the same text, a phrase that tells it apart, such as ` after "Pears"`.
std::vector<std::string> distinguishing_contexts(const Screen& screen, const std::vector<Entry>& candidates);

}  // namespace tapsight
