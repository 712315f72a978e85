#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace tapsight {

// The numbers in a screen's texts.

/// Each number in a text. Thousands may be grouped with commas.
std::vector<double> numbers_in(std::string_view text);

/// The number in a text that has exactly one, such as "75%" or "Row 12".
std::optional<double> sole_number(std::string_view text);

}  // namespace tapsight
