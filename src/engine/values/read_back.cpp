#include "engine/values/read_back.hpp"

#include <re2/re2.h>

#include <array>
#include <span>

#include "base/text.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {
namespace {

/// Whether `now` is `before` with `typed` put in somewhere, perhaps over a selection.
bool is_insertion(std::string_view before, std::string_view typed, std::string_view now) {
  for (size_t at = now.find(typed); at != std::string_view::npos; at = now.find(typed, at + 1)) {
    const std::string_view tail = now.substr(at + typed.size());
    if (at + tail.size() <= before.size() && before.starts_with(now.substr(0, at)) && before.ends_with(tail)) {
      return now != before;
    }
  }
  return false;
}

/// A number as a field may format it, with a sign, separators, and a currency or a unit.
struct Amount {
  bool negative = false;
  std::string whole;
  std::string fraction;  ///< Without trailing zeros.
  bool has_fraction = false;
  std::string units;
};

/// The point in "1.250" may be a thousands separator or a decimal point. `point_is_thousands` selects the first, which
/// is right for a field's formatting of a whole number.
std::optional<Amount> read_amount(const std::string& folded, bool point_is_thousands) {
  static const RE2 shape(
      R"((-?) ?(\p{Sc}|[a-z]{0,3}\p{Sc}|[a-z]{3} )? ?(-?)([\d.,' ]*\d[.,]?)( ?[%\p{Sc}]| [\pL°]{1,3})?)");
  static const RE2 decimal_point(R"((\d*|\d{1,3}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.(\d*))?)");
  static const RE2 decimal_comma(R"((\d*|\d{1,3}(?:[.' ]\d{3})+)(?:,(\d*))?)");
  static const RE2 point_and_three(R"([1-9]\d{0,2}\.\d{3})");
  std::array<std::string, 5> part;
  if (!RE2::FullMatch(folded, shape, part.data(), &part[1], &part[2], &part[3], &part[4])) {
    return std::nullopt;
  }
  const std::string digits = normalize_space(part[3]);
  Amount amount{.negative = !part[0].empty() || !part[2].empty(),
                .units = normalize_space(part[1]) + normalize_space(part[4])};
  const bool has_thousands_point = point_is_thousands && RE2::FullMatch(digits, point_and_three);
  if ((has_thousands_point || !RE2::FullMatch(digits, decimal_point, &amount.whole, &amount.fraction)) &&
      !RE2::FullMatch(digits, decimal_comma, &amount.whole, &amount.fraction)) {
    return std::nullopt;
  }
  amount.whole = alphanumerics(amount.whole);
  amount.has_fraction = !amount.fraction.empty();
  amount.fraction.erase(amount.fraction.find_last_not_of('0') + 1);
  return amount;
}

/// Returns nullopt unless both texts are amounts.
std::optional<bool> is_same_amount(const std::string& typed, const std::string& now) {
  const std::optional<Amount> wanted = read_amount(typed, false);
  const std::optional<Amount> held =
      wanted ? read_amount(now, !wanted->has_fraction && wanted->whole.size() > 3) : std::nullopt;
  if (!held) {
    return std::nullopt;
  }
  // A field may add leading zeros to a number, but must not drop those of a code.
  const auto significant = [](const std::string& whole) {
    return whole.substr(std::min(whole.find_first_not_of('0'), whole.size()));
  };
  const bool keeps_zeros = held->whole.size() >= wanted->whole.size() || held->has_fraction || wanted->has_fraction;
  return held->negative == wanted->negative && significant(held->whole) == significant(wanted->whole) && keeps_zeros &&
         held->fraction == wanted->fraction &&
         (wanted->units.empty() || held->units.empty() || held->units == wanted->units);
}

std::vector<std::string> groups_in(const std::string& text) {
  static const RE2 group(R"(([^ ()/.,:_-]+))");
  std::vector<std::string> groups;
  re2::StringPiece rest(text);
  for (std::string one; RE2::FindAndConsume(&rest, group, &one);) {
    groups.push_back(one);
  }
  return groups;
}

/// Compares dates and times number by number. Returns nullopt unless the typed text looks like a date or a time.
std::optional<bool> is_same_date(const std::string& typed, const std::string& now) {
  static const RE2 shape(
      R"(\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d\d|\d{4})|\d{1,2}/\d{1,4}|\d{1,2}:\d\d)");
  if (!RE2::FullMatch(typed, shape)) {
    return std::nullopt;
  }
  const auto same_number = [](const std::string& a, const std::string& b) {
    return parse_number(a) == parse_number(b);
  };
  const std::optional<Date> date = parse_iso_date(typed);
  return std::ranges::equal(groups_in(typed), groups_in(now), same_number) ||
         (date && is_date_or_time(now) && year_in(now) && shows_date(now, *date).value_or(false));
}

/// Whether two texts differ only in case and grouping, or by a country code that the field has put in front.
bool means_the_same(std::string_view typed_text, std::string_view now_text) {
  const std::string typed = fold_case(typed_text);
  std::string now = fold_case(now_text);
  if (typed == now) {
    return typed.find("://") == std::string::npos;  // An address's path may depend on its case.
  }
  if (const std::optional<bool> same = is_same_date(typed, now)) {
    return *same;
  }
  if (const std::optional<bool> same = is_same_amount(typed, now)) {
    return *same;
  }
  static const RE2 code(R"(\+?[\pL\pN ()/._:-]+)");
  static const RE2 decimal(R"(\d+[.,]\d+)");
  const bool has_digits = without_digits(typed) != typed;
  const bool is_one_word = groups_in(typed) == std::vector{typed};
  // A field may regroup a code, such as a phone number. In words and addresses, spaces and punctuation must stay.
  static const RE2 words(R"(\pL{5}|\pL[._]|[._]\pL|(?:^| )\pL*\p{Ll}\pL*(?: |$)| -|^(?:\d{1,3}\.){3}\d{1,3}$)");
  const size_t min_length = typed.find_first_of("./:") == std::string::npos ? 5 : 9;
  const bool is_code = RE2::FullMatch(typed, code) && !RE2::FullMatch(typed, decimal) &&
                       (is_one_word || (has_digits && alphanumerics(typed).size() >= min_length &&
                                        !RE2::PartialMatch(std::string(typed_text), words)));
  if (!is_code || typed.starts_with('-') != now.starts_with('-') || (now == typed + "-" && typed.size() < 3)) {
    return false;
  }
  const std::string ungrouped = join(groups_in(typed), "");
  if (has_digits && !typed.starts_with('+') && join(groups_in(now), "") != ungrouped) {
    // A plus before a national number would turn its first digits into a country code.
    constexpr size_t k_max_national_length = 10;
    const bool only_adds_plus = join(groups_in(now), "") == "+" + ungrouped && ungrouped.size() > k_max_national_length;
    RE2::Replace(&now, only_adds_plus ? R"(^\+)" : R"(^\+\d{1,3}[ (-])", "");
  }
  return join(groups_in(now), "") == ungrouped;
}

}  // namespace

std::string_view read_back_name(ReadBack verdict) {
  constexpr std::array k_names{"exact", "reformatted", "masked", "unread", "lost"};
  return k_names.at(static_cast<size_t>(verdict));
}

bool has_same_meaning(std::string_view before, std::string_view now) {
  return normalize_space(before) == normalize_space(now) || compare_typed_text("", before, now) != ReadBack::lost;
}

std::string describe_rewrite(std::string_view before, std::string_view now) {
  return fmt::format("{} was entered, and has become {}", cut(before, 80), now.empty() ? "empty" : cut(now, 80));
}

ReadBack compare_editor_text(std::string_view typed, std::string_view drawn) {
  constexpr size_t k_min_lines_of_a_full_editor = 10;
  const auto is_same_line = [](const std::string& wanted, const std::string& shown) {
    return wanted.find('\t') == std::string::npos ? wanted == shown : normalize_space(wanted) == normalize_space(shown);
  };
  const std::vector<std::string> wanted = split(typed, '\n');
  const std::vector<std::string> shown = split(drawn, '\n');
  if (std::ranges::equal(wanted, shown, is_same_line)) {
    return ReadBack::exact;
  }
  // The cursor is at the end, so the last lines are in view.
  const bool shows_the_end = shown.size() >= k_min_lines_of_a_full_editor && shown.size() < wanted.size() &&
                             std::ranges::equal(std::span(wanted).last(shown.size()), shown, is_same_line);
  return shows_the_end ? ReadBack::unread : ReadBack::lost;
}

ReadBack compare_typed_text(std::string_view before, std::string_view typed, std::string_view now) {
  if (typed.empty()) {
    return now == before ? ReadBack::exact : ReadBack::lost;
  }
  const size_t length = count_characters(before) + count_characters(typed);
  if (now == bullets(length) ||
      (now == std::string(length, '*') && typed.find_first_not_of('*') != std::string_view::npos)) {
    return ReadBack::masked;
  }
  if (is_insertion(before, typed, now)) {
    return ReadBack::exact;
  }
  const std::string whole = fmt::format("{}{}", before, typed);
  if (typed.ends_with('\n')) {  // Enter may have submitted the text and cleared the field.
    const std::string_view text = typed.substr(0, typed.size() - 1);
    return now.empty() || compare_typed_text(before, text, now) != ReadBack::lost ? ReadBack::unread : ReadBack::lost;
  }
  if (typed.find('\n') != std::string_view::npos) {
    return ReadBack::lost;
  }
  return now != before && means_the_same(whole, now) ? ReadBack::reformatted : ReadBack::lost;
}

}  // namespace tapsight
