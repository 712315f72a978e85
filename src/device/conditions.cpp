#include "device/conditions.hpp"

#include <re2/re2.h>

#include <filesystem>

#include "base/text.hpp"

namespace tapsight {
namespace {

struct ValueFormat {
  const char* pattern;
  const char* description;
};

constexpr std::array<ValueFormat, 8> k_value_formats = {{
    {"light|dark", "light or dark"},
    {R"(\d(\.\d+)?)", "a number from 0.5 to 3.2, such as 1.5"},
    {"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?", "a language tag, such as de-DE or ar-EG"},
    {R"(UTC|[A-Z][A-Za-z]+(/[A-Za-z][\w+-]*){1,2})", "a zone, such as Asia/Tokyo or UTC"},
    {R"(-?\d+(\.\d+)?,-?\d+(\.\d+)?)", "a latitude and a longitude, such as 35.68,139.77"},
    {R"(\d+x\d+)", "a width and a height from 200 to 3000, such as 820x1180"},
    {"online|slow|offline", "online, slow or offline"},
    {"on|off", "on or off"},
}};

bool is_in_range(Condition condition, const std::string& value) {
  const Point pair = number_pair(value);
  const std::filesystem::path zones = "/usr/share/zoneinfo";
  std::error_code ignored;
  switch (condition) {
    case Condition::font_scale:
      return parse_number(value) >= 0.5 && parse_number(value) <= 3.2;
    case Condition::location:
      return std::abs(pair.x) <= 90 && std::abs(pair.y) <= 180;
    case Condition::size:
      return std::min(pair.x, pair.y) >= 200 && std::max(pair.x, pair.y) <= 3000;
    case Condition::timezone:
      return !std::filesystem::exists(zones, ignored) || std::filesystem::is_regular_file(zones / value, ignored);
    default:
      return true;
  }
}

}  // namespace

Point number_pair(const std::string& value) {
  Point pair;
  RE2::FullMatch(value, R"(([-\d.]+)[x,]([-\d.]+))", &pair.x, &pair.y);
  return pair;
}

bool is_right_to_left(const std::string& locale) {
  return RE2::FullMatch(locale, "(ar|ckb|dv|fa|he|iw|ps|sd|ug|ur|yi)(-.*)?|.*-(Arab|Hebr)(-.*)?");
}

Result<Conditions> parse_conditions(const std::vector<std::string>& pairs) {
  Conditions conditions;
  for (const std::string& pair : pairs) {
    const size_t equals = pair.find('=');
    const auto index =
        static_cast<size_t>(std::ranges::find(k_condition_names, pair.substr(0, equals)) - k_condition_names.begin());
    if (equals == std::string::npos || index == k_condition_names.size()) {
      return fail(Code::usage, quote(cut(pair, 60)) + " is not a condition",
                  "write KEY=VALUE, with one of: " + join(k_condition_names, " "));
    }
    const auto condition = static_cast<Condition>(index);
    const std::string value = pair.substr(equals + 1);
    if (!RE2::FullMatch(value, k_value_formats.at(index).pattern) || !is_in_range(condition, value)) {
      return fail(Code::usage,
                  fmt::format("{} takes {}, not {}", condition_name(condition), k_value_formats.at(index).description,
                              quote(cut(value, 60))),
                  "tapsight conditions --help");
    }
    const std::string normalized =
        condition == Condition::font_scale ? fmt::format("{:g}", *parse_number(value)) : value;
    if (!conditions.emplace(condition, normalized).second) {
      return fail(Code::usage, condition_name(condition) + " is given twice", "tapsight conditions --help");
    }
  }
  return conditions;
}

}  // namespace tapsight
