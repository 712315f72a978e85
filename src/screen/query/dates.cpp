#include "screen/query/dates.hpp"

#include <re2/re2.h>

#include <array>
#include <deque>

#include "base/geometry.hpp"
#include "base/text.hpp"

namespace tapsight {

std::optional<int> month_in(std::string_view text) {
  static constexpr std::array k_names{"jan|january|januari?|janvier|enero|gennaio|janeiro",
                                      "feb|february|februari?|février|febrero|febbraio|fevereiro",
                                      "mar|march|märz|mars|marzo|março|maart",
                                      "apr|april|avril|abril|aprile",
                                      "may|mai|mayo|maggio|maio|mei",
                                      "jun|june|juni|juin|junio|giugno|junho",
                                      "jul|july|juli|juillet|julio|luglio|julho",
                                      "aug|august|août|agosto|augustus",
                                      "sept?|september|septembre|septiembre|settembre|setembro",
                                      "oct|october|oktober|octobre|octubre|ottobre|outubro",
                                      "nov|november|novembre|noviembre|novembro",
                                      "dec|december|dezember|décembre|diciembre|dicembre|dezembro"};
  static const RE2 word(R"((\pL+))");
  static const RE2 numbered_month(R"((\d{1,2})\s*[月월])");
  static const std::deque<RE2> patterns(k_names.begin(), k_names.end());
  const std::string folded = fold_case(text);
  if (int month = 0; RE2::PartialMatch(folded, numbered_month, &month)) {
    return month;
  }
  re2::StringPiece rest(folded);
  for (std::string name; RE2::FindAndConsume(&rest, word, &name);) {
    const auto found =
        std::ranges::find_if(patterns, [&](const RE2& pattern) { return RE2::FullMatch(name, pattern); });
    if (found != patterns.end()) {
      return static_cast<int>(found - patterns.begin()) + 1;
    }
  }
  return std::nullopt;
}

std::optional<int> year_in(std::string_view text) {
  static const RE2 pattern(R"((?:^|\D)((?:19|20|21)\d\d)(?:$|\D))");
  int year = 0;
  return RE2::PartialMatch(std::string(text), pattern, &year) ? std::optional(year) : std::nullopt;
}

std::optional<Date> parse_iso_date(std::string_view text) {
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  const bool has_iso_format = RE2::FullMatch(std::string(text), R"((\d{4})-(\d\d)-(\d\d))", &year, &month, &day);
  const Date date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  return has_iso_format && date.ok() ? std::optional(date) : std::nullopt;
}

std::string format_iso_date(Date date) {
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::optional<bool> shows_date(std::string_view text, Date date) {
  const int year = static_cast<int>(date.year());
  const int month = static_cast<int>(static_cast<unsigned>(date.month()));
  const int day = static_cast<int>(static_cast<unsigned>(date.day()));
  static const RE2 time_of_day(R"(t?\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?)");
  std::string folded = fold_case(text);
  RE2::GlobalReplace(&folded, time_of_day, " ");
  const auto is_year = [&](int number) { return number == year || number == year % 100; };
  std::optional<bool> is_shown;
  const auto check_matches = [&](const RE2& pattern, const auto& is_expected_date) {
    re2::StringPiece rest(folded);
    for (std::array<std::string, 3> part; RE2::FindAndConsume(&rest, pattern, part.data(), &part[1], &part[2]);) {
      is_shown = is_shown.value_or(false) || is_expected_date(part);
    }
  };
  const auto number = [](const std::string& digits) { return rounded(parse_number(digits).value_or(-1)); };
  static const RE2 numeric(R"((\d{1,4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,4}))");
  check_matches(numeric, [&](const std::array<std::string, 3>& part) {
    const std::array numbers{number(part[0]), number(part[1]), number(part[2])};
    const bool year_last = part[0].size() <= 2 && is_year(numbers[2]);
    return (is_year(numbers[0]) && part[2].size() <= 2 && numbers[1] == month && numbers[2] == day) ||
           (year_last && ((numbers[0] == month && numbers[1] == day) || (numbers[0] == day && numbers[1] == month)));
  });
  if (is_shown) {
    return is_shown;
  }
  // The month is named, and the day is the number next to it.
  static const RE2 day_first(R"((?:^|\D)(\d{1,2})(?:st|nd|rd|th|er|\.)? (?:de |of )?(\pL+)\.?,?(?: de)?( \d{4})?)");
  static const RE2 month_first(R"((\pL+|\d{1,2} ?[月월])\.? ?(\d{1,2})(?:st|nd|rd|th|日|일|\b),?( \d{4})?)");
  bool has_month_name = false;
  for (const RE2* pattern : {&day_first, &month_first}) {
    check_matches(*pattern, [&](const std::array<std::string, 3>& part) {
      const bool is_day_first = pattern == &day_first;
      const std::optional<int> named_month = month_in(part[is_day_first ? 1 : 0]);
      has_month_name = has_month_name || named_month;
      return named_month == month && number(part[is_day_first ? 0 : 1]) == day &&
             (part[2].empty() || number(normalize_space(part[2])) == year);
    });
  }
  if (has_month_name) {
    return is_shown;
  }
  static const RE2 day_and_month(R"((?:^|[^\d.,$€£¥])(\d{1,2})[/.](\d{1,2})(?:$|\D))");
  int first = 0;
  int second = 0;
  if (RE2::PartialMatch(folded, day_and_month, &first, &second)) {
    return (first == month && second == day) || (first == day && second == month);
  }
  return std::nullopt;
}

bool swaps_day_and_month(const std::string& value, std::string_view hint, Date date) {
  std::string order;
  unsigned first = 0;
  return RE2::PartialMatch(fold_case(hint), R"(^(dd|mm)[-/.])", &order) &&
         RE2::PartialMatch(value, R"(^0?(\d{1,2})[-/.])", &first) &&
         first != (order == "dd" ? static_cast<unsigned>(date.day()) : static_cast<unsigned>(date.month()));
}

bool is_date_or_time(std::string_view text) {
  static const RE2 word(R"((\pL+))");
  static const RE2 date_word(
      "(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?|[ap]m|st|nd|rd|th|de|of|at|"
      "[年月日년월일火水木金土]+");
  static const RE2 date_characters(R"([\pL\d\s,./:()'-]*\d[\pL\d\s,./:()'-]*)");
  const std::string folded = fold_case(text);
  re2::StringPiece rest(folded);
  for (std::string name; RE2::FindAndConsume(&rest, word, &name);) {
    if (!month_in(name) && !RE2::FullMatch(name, date_word)) {
      return false;
    }
  }
  return RE2::FullMatch(folded, date_characters);
}

}  // namespace tapsight
