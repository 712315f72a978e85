#pragma once

#include <string>
#include <vector>

#include "screen/screen.hpp"

namespace tapsight {

// What a refusal offers in place of a target that named nothing, or several things.

/// The few entries whose names are most like a text, best first. None is from a page that something covers.
std::vector<Entry> nearest_entries(const Screen& screen, const std::string& text);

/// For each of several entries that read alike, the words that tell it from the others, such as ` after "Pears"`.
std::vector<std::string> telling_contexts(const Screen& screen, const std::vector<Entry>& candidates);

}  // namespace tapsight
