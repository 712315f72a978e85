#include "screen/query/quantities.hpp"

#include <re2/re2.h>

#include <array>

#include "base/text.hpp"

namespace tapsight {

std::vector<double> numbers_in(std::string_view text) {
  static const RE2 number(R"(((?:(?:^|\s)-)?(?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)?))");
  const std::string folded = fold(text);
  re2::StringPiece rest(folded);
  std::vector<double> found;
  for (std::string digits; RE2::FindAndConsume(&rest, number, &digits);) {
    std::erase(digits, ',');
    found.push_back(parse_number(squash(digits)).value_or(0));
  }
  return found;
}

std::optional<double> sole_number(std::string_view text) {
  const std::vector<double> numbers = numbers_in(text);
  return numbers.size() == 1 ? std::optional(numbers[0]) : std::nullopt;
}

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
  static const RE2 counted(R"((\d{1,2})\s*[月월])");
  static const auto patterns = [] {
    std::vector<std::unique_ptr<RE2>> all;
    std::ranges::transform(k_names, std::back_inserter(all),
                           [](const char* names) { return std::make_unique<RE2>(names); });
    return all;
  }();
  const std::string folded = fold(text);
  if (int month = 0; RE2::PartialMatch(folded, counted, &month)) {
    return month;
  }
  re2::StringPiece rest(folded);
  for (std::string name; RE2::FindAndConsume(&rest, word, &name);) {
    const auto found =
        std::ranges::find_if(patterns, [&](const auto& pattern) { return RE2::FullMatch(name, *pattern); });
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

std::optional<std::chrono::year_month_day> parse_iso_date(std::string_view text) {
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  const bool shaped = RE2::FullMatch(std::string(text), R"((\d{4})-(\d\d)-(\d\d))", &year, &month, &day);
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  return shaped && date.ok() ? std::optional(date) : std::nullopt;
}

}  // namespace tapsight
