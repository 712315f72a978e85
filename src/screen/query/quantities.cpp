#include "screen/query/quantities.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace tapsight {
namespace {

struct KnownUnit {
  std::string_view measures;
  double size = 1;
  const char* spellings = "";
};

constexpr auto k_known_units = std::to_array<KnownUnit>({
    {"time", 0.001, "ms|milliseconds?"},
    {"time", 1, "s|secs?|seconds?"},
    {"time", 60, "mins?|minutes?"},
    {"time", 3600, "h|hrs?|hours?"},
    {"time", 86400, "d|days?"},
    {"time", 604800, "weeks?"},
    {"data", 1, "bytes?"},
    {"data", 1e3, "kb"},
    {"data", 1e6, "mb"},
    {"data", 1e9, "gb"},
    {"data", 1e12, "tb"},
    {"length", 0.001, "mm"},
    {"length", 0.01, "cm"},
    {"length", 1, "m|meters?|metres?"},
    {"length", 1000, "km|kilometers?|kilometres?"},
    {"mass", 1, "g|grams?"},
    {"mass", 1000, "kg|kilograms?"},
    {"frequency", 1, "hz"},
    {"frequency", 1000, "khz"},
});

const KnownUnit* known_unit(const std::string& name) {
  const auto* found =
      std::ranges::find_if(k_known_units, [&](const KnownUnit& unit) { return RE2::FullMatch(name, unit.spellings); });
  return found == k_known_units.end() ? nullptr : found;
}

}  // namespace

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

std::string unit_in(std::string_view text) {
  static const RE2 number_or_punctuation(R"([\d.,:()+-]+)");
  std::string unit = fold_case(text);
  RE2::GlobalReplace(&unit, number_or_punctuation, " ");
  return normalize_space(unit);
}

std::optional<double> unit_ratio(const std::string& from, const std::string& to) {
  static const RE2 plural_ending("e?[sn]|e");
  const auto is_plural_of = [](const std::string& plural, const std::string& word) {
    return word.size() >= 3 && plural.starts_with(word) && RE2::FullMatch(plural.substr(word.size()), plural_ending);
  };
  if (from == to || is_plural_of(from, to) || is_plural_of(to, from)) {
    return 1;
  }
  const KnownUnit* source = known_unit(from);
  const KnownUnit* target = known_unit(to);
  if (source == nullptr || target == nullptr || source->measures != target->measures) {
    return std::nullopt;
  }
  return source->size / target->size;
}

}  // namespace tapsight
