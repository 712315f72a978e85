#include "inspect/saved/pattern.hpp"

#include <fmt/chrono.h>
#include <re2/re2.h>

#include <map>
#include <set>
#include <span>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr int k_max_minutes_from_now = 5;

constexpr const char* k_number_regex = R"([-+−]?\d+(?:[.,:]\d+)*)";
constexpr const char* k_id_regex = R"((?i:\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,})\b))";
constexpr const char* k_time_regex = R"((?i:\b\d\d?:\d\d(?::\d\d(?:\.\d+)?Z?)?(?:\PL?[ap]\.?m\b\.?)?))";
constexpr const char* k_format_1_age_regex =
    R"((?i:\b(?:\d+|an?) ?(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?) ago\b|\bjust now\b))";
constexpr const char* k_local_host_regex = R"(\b(?:localhost|127\.0\.0\.1):)";

const std::string& date_regex() {
  static const std::string regex = fmt::format(
      R"((?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:\b\d{{4}}-\d\d-\d\dT?|\b\d\d?[/.]\d\d?[/.]\d{{4}}\b|)"
      R"(\b{0} \d\d?(?:, \d{{4}})?\b|\b\d\d? {0}(?: \d{{4}})?\b))",
      R"((?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?)");
  return regex;
}

const std::string& age_regex() {
  static const std::string regex =
      fmt::format(R"((?:{}|(?i:\b(?:\d+|an?) (?:months?|years?|(?:sec|min|hr)\.) ago\b)))", k_format_1_age_regex);
  return regex;
}

/// What each placeholder matches. An age is saved as a number of units, and may later be spelled in words.
const std::map<std::string, std::string>& placeholder_regexes() {
  static const std::map<std::string, std::string> regexes = {
      {"n", k_number_regex},
      {"any", ".*"},
      {"id", k_id_regex},
      {"port", R"(\d+)"},
      {"time", k_time_regex},
      {"date", date_regex()},
      {"ago", age_regex() + "|(?i:now|yesterday|last (?:week|month|year))"}};
  return regexes;
}

const RE2& placeholder_regex() {
  static const RE2 regex(R"(<(n|any|id|port|time|date|ago|now [^<>]+)>)");
  return regex;
}

bool is_time_of(const std::string& text, const std::tm& now) {
  int hour = 0;
  int minute = 0;
  static const RE2 time(R"((\d\d?):(\d\d))");
  if (!RE2::PartialMatch(text, time, &hour, &minute)) {
    return false;
  }
  constexpr int k_half_day = 12 * 60;
  const int difference = ((hour - now.tm_hour) * 60) + minute - now.tm_min;
  return std::abs(std::remainder(difference, k_half_day)) <= k_max_minutes_from_now;
}

bool is_date_of(const std::string& text, const std::tm& now) {
  static const RE2 number(R"((\d+))");
  std::multiset<int> numbers;
  re2::StringPiece rest(text);
  for (int value = 0; RE2::FindAndConsume(&rest, number, &value);) {
    numbers.insert(value);
  }
  numbers.erase(now.tm_year + 1900);
  if (text.find(fmt::format("{:%b}", now)) != std::string::npos) {
    numbers.insert(now.tm_mon + 1);
  }
  return numbers == std::multiset{now.tm_mon + 1, now.tm_mday};
}

/// Whether a time or a date is the present one, here or in UTC.
bool is_now(const std::string& text) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::tm universal{};
  localtime_r(&now, &local);
  gmtime_r(&now, &universal);
  const auto is_of = text.find(':') == std::string::npos ? is_date_of : is_time_of;
  return is_of(text, local) || is_of(text, universal);
}

/// Splits a text into ids, ages, dates, times, numbers, words and single characters.
std::vector<std::string> tokens_of(const std::string& text) {
  static const RE2 token(fmt::format(R"((?s)({}|{}|{}|{}|{}|\pL+|\\.|.))", k_id_regex, age_regex(), date_regex(),
                                     k_time_regex, k_number_regex));
  std::vector<std::string> tokens;
  re2::StringPiece rest(text);
  for (std::string one; RE2::Consume(&rest, token, &one);) {
    tokens.push_back(one);
  }
  return tokens;
}

using TokenRows = std::vector<std::vector<std::string>>;

/// The narrowest placeholder that matches each row's token in this column. Empty if the tokens are all the same.
std::string placeholder_for(const TokenRows& rows, size_t column) {
  if (std::ranges::all_of(rows, [&](const auto& row) { return row[column] == rows[0][column]; })) {
    return "";
  }
  static const std::vector<std::pair<std::string, Pattern>> placeholders = [] {
    std::vector<std::pair<std::string, Pattern>> all;
    for (const char* name : {"<id>", "<ago>", "<date>", "<time>", "<n>"}) {
      all.emplace_back(name, Pattern(name));
    }
    return all;
  }();
  const auto found = std::ranges::find_if(placeholders, [&](const auto& placeholder) {
    return std::ranges::all_of(rows, [&](const auto& row) { return placeholder.second.matches(row[column]); });
  });
  return found == placeholders.end() ? "<any>" : found->first;
}

std::string pattern_by_columns(const TokenRows& rows) {
  const std::vector<std::string>& tokens = rows[0];
  std::vector<std::string> placeholders;
  std::set<std::string> changing_units;  // If one number of `3ms` and `1ms` changes, the other was equal by chance.
  for (size_t i = 0; i < tokens.size(); ++i) {
    placeholders.push_back(placeholder_for(rows, i));
    if (i > 0 && placeholders[i - 1] == "<n>" && placeholders[i].empty() && !alphanumerics(tokens[i]).empty()) {
      changing_units.insert(tokens[i]);
    }
  }
  std::string pattern;
  std::string fixed;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i + 1 < tokens.size() && changing_units.contains(tokens[i + 1]) && parse_number(tokens[i])) {
      placeholders[i] = "<n>";
    }
    if (placeholders[i].empty()) {
      fixed += tokens[i];
    } else {
      pattern += to_pattern(std::exchange(fixed, "")) + placeholders[i];
    }
  }
  static const RE2 run_of_placeholders("(?:<n>|<any>){2,}");
  RE2::GlobalReplace(&pattern, run_of_placeholders, "<any>");
  return pattern + to_pattern(fixed);
}

std::string pattern_by_ends(const TokenRows& rows) {
  const std::span<const std::string> tokens = rows[0];
  size_t head = tokens.size();
  for (const auto& row : rows) {
    head = std::min<size_t>(head, std::ranges::mismatch(tokens, row).in1 - tokens.begin());
  }
  size_t tail = tokens.size() - head;
  for (const auto& row : rows) {
    const auto end = std::mismatch(tokens.rbegin(), tokens.rend(), row.rbegin(), row.rend()).first;
    tail = std::min({tail, row.size() - head, static_cast<size_t>(end - tokens.rbegin())});
  }
  return to_pattern(join(tokens.first(head), "")) + "<any>" + to_pattern(join(tokens.last(tail), ""));
}

bool have_same_size(const TokenRows& rows) {
  return std::ranges::all_of(rows, [&](const auto& row) { return row.size() == rows[0].size(); });
}

std::string pattern_of_part(const std::vector<std::string>& texts) {
  TokenRows rows;
  std::ranges::transform(texts, std::back_inserter(rows), tokens_of);
  return have_same_size(rows) ? pattern_by_columns(rows) : pattern_by_ends(rows);
}

}  // namespace

Pattern::Pattern(const std::string& pattern) {
  static const RE2 literal(R"((?s)(\\.|\pL+|.))");
  std::string regex;
  for (re2::StringPiece rest(pattern); !rest.empty();) {
    std::string part;
    if (RE2::Consume(&rest, placeholder_regex(), &part)) {
      if (part.starts_with("now ")) {
        m_saved_moments.push_back(part.substr(4));
        regex += fmt::format("({})", part.find(':') == std::string::npos ? date_regex() : k_time_regex);
      } else {
        regex += fmt::format("(?:{})", placeholder_regexes().at(part));
      }
    } else if (!RE2::Consume(&rest, literal, &part)) {
      break;
    } else if (part == "now") {  // It may be an age, or an ordinary word.
      regex += fmt::format("(?:{})", placeholder_regexes().at("ago"));
    } else {
      regex += RE2::QuoteMeta(part == "\\<" ? "<" : part);
    }
  }
  m_regex = std::make_shared<RE2>(regex, RE2::Quiet);
}

bool Pattern::matches(const std::string& text) const {
  std::vector<re2::StringPiece> groups(m_saved_moments.size() + 1);
  if (!m_regex->Match(text, 0, text.size(), RE2::ANCHOR_BOTH, groups.data(), static_cast<int>(groups.size()))) {
    return false;
  }
  return std::ranges::equal(std::span(groups).subspan(1), m_saved_moments,
                            [](const re2::StringPiece& moment, const std::string& saved) {
                              return moment == saved || is_now(std::string(moment));
                            });
}

size_t count_placeholders(const std::string& pattern) {
  size_t count = 0;
  for (re2::StringPiece rest(pattern); RE2::FindAndConsume(&rest, placeholder_regex());) {
    ++count;
  }
  return count;
}

bool is_pattern(const std::string& pattern) {
  static const RE2 age(R"(\bnow\b)");
  return count_placeholders(pattern) > 0 || RE2::PartialMatch(pattern, age);
}

std::string to_pattern(const std::string& text) {
  static const RE2 id(k_id_regex);
  static const RE2 age(age_regex());
  static const RE2 port(fmt::format(R"(({})\d+)", k_local_host_regex));
  static const RE2 moment(fmt::format("(?s)(.*?)({}|{})", date_regex(), k_time_regex));
  std::string escaped = text;
  RE2::GlobalReplace(&escaped, placeholder_regex(), R"(\\\0)");
  RE2::GlobalReplace(&escaped, id, "<id>");
  RE2::GlobalReplace(&escaped, age, "<ago>");
  RE2::GlobalReplace(&escaped, port, R"(\1<port>)");
  std::string pattern;
  re2::StringPiece rest(escaped);
  for (std::string before, found; RE2::Consume(&rest, moment, &before, &found);) {
    pattern.append(before).append(is_now(found) ? fmt::format("<now {}>", found) : found);
  }
  return pattern + std::string(rest);
}

std::string common_pattern(const std::vector<std::string>& texts) {
  // Each quoted text is taken alone, so that a change in one does not blank the next.
  TokenRows parts;
  std::ranges::transform(texts, std::back_inserter(parts), [](const std::string& text) { return split(text, '"'); });
  if (!have_same_size(parts) || texts[0].find("\\\"") != std::string::npos) {
    return pattern_of_part(texts);
  }
  std::vector<std::string> patterns;
  for (size_t i = 0; i < parts[0].size(); ++i) {
    std::vector<std::string> column;
    std::ranges::transform(parts, std::back_inserter(column), [&](const auto& row) { return row[i]; });
    patterns.push_back(pattern_of_part(column));
  }
  return join(patterns, "\"");
}

std::string to_format_1(std::string text) {
  static const RE2 id(k_id_regex);
  static const RE2 port(fmt::format(R"(({})\d+)", k_local_host_regex));
  static const RE2 date(date_regex());
  static const RE2 time(fmt::format("{}|{}", k_time_regex, k_format_1_age_regex));
  static const RE2 old_year(R"(\b19\d\d\b)");
  RE2::GlobalReplace(&text, id, "<id>");
  RE2::GlobalReplace(&text, port, R"(\1<port>)");
  if (!RE2::PartialMatch(text, old_year)) {
    RE2::GlobalReplace(&text, date, "<date>");
  }
  RE2::GlobalReplace(&text, time, "<time>");
  return text;
}

}  // namespace tapsight
