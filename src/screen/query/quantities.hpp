#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

namespace tapsight {

// The numbers and dates in a screen's texts.

/// Each number in a text. Thousands may be grouped with commas.
std::vector<double> numbers_in(std::string_view text);

/// The number in a text that has exactly one, such as "75%" or "Row 12".
std::optional<double> sole_number(std::string_view text);

/// The month (January is 1), from its name in a major European language or from a number before 月 or 월.
std::optional<int> month_in(std::string_view text);
std::optional<int> year_in(std::string_view text);

/// Reads `2030-01-31`.
std::optional<std::chrono::year_month_day> parse_iso_date(std::string_view text);

}  // namespace tapsight
