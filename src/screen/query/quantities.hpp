#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tapsight {

// The numbers in a screen's texts.

/// Each number in a text. Thousands may be grouped with commas.
std::vector<double> numbers_in(std::string_view text);

/// The number in a text that has exactly one, such as "75%" or "Row 12".
std::optional<double> sole_number(std::string_view text);

/// What a text has besides its number, folded: "$" for "$10", and "minutes" for "5 Minutes".
std::string unit_in(std::string_view text);

/// How many of the unit `to` make one of the unit `from`. Nullopt unless both are known to measure the same thing.
std::optional<double> unit_ratio(const std::string& from, const std::string& to);

}  // namespace tapsight
