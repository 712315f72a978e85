#include "screen/query/quantities.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {

std::vector<double> numbers_in(std::string_view text) {
  static const RE2 number(R"(((?:(?:^|\s)-)?(?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)?))");
  const std::string folded = fold_case(text);
  re2::StringPiece rest(folded);
  std::vector<double> found;
  for (std::string digits; RE2::FindAndConsume(&rest, number, &digits);) {
    std::erase(digits, ',');
    found.push_back(parse_number(normalize_space(digits)).value_or(0));
  }
  return found;
}

std::optional<double> sole_number(std::string_view text) {
  const std::vector<double> numbers = numbers_in(text);
  return numbers.size() == 1 ? std::optional(numbers[0]) : std::nullopt;
}

}  // namespace tapsight
