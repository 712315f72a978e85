#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

// The dates in a screen's texts.

namespace tapsight {

using Date = std::chrono::year_month_day;

/// The month (January is 1), from its name in a major European language or from a number before 月 or 월.
std::optional<int> month_in(std::string_view text);
std::optional<int> year_in(std::string_view text);

/// Whether a field's value fails to start with the part of `date` that its hint, such as "DD/MM/YYYY", puts first.
bool swaps_day_and_month(const std::string& value, std::string_view hint, Date date);

/// Reads `2030-01-31`.
std::optional<Date> parse_iso_date(std::string_view text);
std::string format_iso_date(Date date);

/// Whether a text shows this date, in any order of day and month. Returns nullopt if the text shows no date at all.
std::optional<bool> shows_date(std::string_view text, Date date);

/// Whether a text is a date or a time and nothing else, such as "Sun, Jan 20" or "10:30 PM".
bool is_date_or_time(std::string_view text);

}  // namespace tapsight
