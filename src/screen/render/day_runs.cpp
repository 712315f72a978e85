#include "screen/render/day_runs.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_week = 7;
constexpr size_t k_fewest_days = 3 * k_week;
constexpr size_t k_shortest_run = 3;
constexpr size_t k_longest_day_label = 60;

/// Nothing if the text does not have the day's number.
std::optional<std::string> without_day(std::string_view label, size_t day) {
  static const RE2 number(R"((\d+)(?:st|nd|rd|th)?)");
  re2::StringPiece rest(label.data(), label.size());
  for (re2::StringPiece digits; RE2::FindAndConsume(&rest, number, &digits);) {
    if (parse_number({digits.data(), digits.size()}) == static_cast<double>(day)) {
      return fmt::format("{}\n{}", label.substr(0, digits.data() - label.data()),
                         std::string_view(rest.data(), rest.size()));
    }
  }
  return std::nullopt;
}

/// The label without the day's number; nothing if the entry is not a control for that day.
std::optional<std::string> wording_of_day(const Entry* entry, size_t day) {
  if (entry == nullptr || entry->ref == 0 || !is_control(entry->role) || entry->label.size() > k_longest_day_label) {
    return std::nullopt;
  }
  return without_day(entry->label, day);
}

/// The wordings of the days 1, 2, 3 and so on at the start of `lines`, for as long as they stand in seven columns.
std::vector<std::string> month_at(const Screen& screen, std::span<const PrintedLine> lines) {
  const auto column = [&](size_t index) { return screen.node(*lines[index].entry).frame.centre().x; };
  std::vector<std::string> wordings;
  for (size_t i = 0; i < lines.size(); ++i) {
    std::optional<std::string> wording = lines[i].others.empty() ? wording_of_day(lines[i].entry, i + 1) : std::nullopt;
    if (!wording || (i > 0 && std::abs(column(i) - column(i - 1)) < 2) ||
        (i >= k_week && std::abs(column(i) - column(i - k_week)) >= 2)) {
      break;
    }
    wordings.push_back(*std::move(wording));
  }
  return wordings;
}

/// Which days read as most of their column does. None do, unless the columns all read alike or all name a weekday.
std::vector<bool> regular_days(const std::vector<std::string>& wordings) {
  std::array<std::string, k_week> usual;
  for (size_t i = 0; i < wordings.size(); ++i) {
    size_t alike = 0;
    for (size_t k = i % k_week; k < wordings.size(); k += k_week) {
      alike += wordings[k] == wordings[i] ? 1 : 0;
    }
    usual.at(i % k_week) = alike >= 3 ? wordings[i] : usual.at(i % k_week);
  }
  const size_t kinds = std::set(usual.begin(), usual.end()).size();
  // Beside a weekday's name, one column could still say more than the others.
  const auto words = [](const std::string& wording) { return split(squash(wording), ' ').size(); };
  std::vector<bool> regular(wordings.size());
  for (size_t i = 0; i < wordings.size(); ++i) {
    regular[i] = (kinds == 1 || kinds == k_week) && wordings[i] == usual.at(i % k_week) &&
                 std::ranges::count(usual, words(wordings[i]), words) > 3;
  }
  return regular;
}

/// `day` is the later line's. Its other texts must be the same as the earlier day's, or each have its day's number.
bool continues(const Screen& screen, const PrintedLine& before, const PrintedLine& line, size_t day) {
  const auto goes_on = [&](const std::string& earlier, const std::string& later) {
    const std::optional<std::string> wording = without_day(later, day);
    return earlier == later || (wording && wording == without_day(earlier, day - 1));
  };
  return std::ranges::equal(before.entry->texts, line.entry->texts, goes_on) &&
         line.entry->mark == before.entry->mark && line.entry->ref == before.entry->ref + 1 &&
         line.entry->role == before.entry->role && line.entry->band == before.entry->band && line.sign == before.sign &&
         screen.states(*line.entry) == screen.states(*before.entry);
}

PrintedLine run_line(const Screen& screen, const PrintedLine& first, const Entry& last) {
  std::vector<std::string> words = screen.states(last);
  const auto texts_of = [](const Entry& day) {
    std::string texts = quote(day.label);
    for (const std::string& text : day.texts) {
      texts += " " + quote(cut(text, k_longest_day_label));
    }
    return texts;
  };
  words.insert(words.begin(), fmt::format("@{}..{} {} {} to {}", first.entry->ref, last.ref, role_name(last.role),
                                          texts_of(*first.entry), texts_of(last)));
  return {join(words, " "), first.entry, first.sign};
}

}  // namespace

void fold_days(const Screen& screen, std::vector<PrintedLine>& lines) {
  std::vector<PrintedLine> folded;
  for (std::span<PrintedLine> rest = lines; !rest.empty();) {
    const std::vector<std::string> wordings = month_at(screen, rest);
    const std::vector<bool> regular = wordings.size() >= k_fewest_days ? regular_days(wordings) : std::vector{false};
    const auto is_plain = [&](size_t day) { return regular[day] && screen.node(*rest[day].entry).value.empty(); };
    for (size_t first = 0, end = 1; first < regular.size(); first = end++) {
      while (end < regular.size() && is_plain(first) && is_plain(end) &&
             continues(screen, rest[end - 1], rest[end], end + 1)) {
        ++end;
      }
      end = end - first >= k_shortest_run ? end : first + 1;
      folded.push_back(end - first > 1 ? run_line(screen, rest[first], *rest[end - 1].entry) : std::move(rest[first]));
    }
    rest = rest.subspan(regular.size());
  }
  lines = std::move(folded);
}

}  // namespace tapsight
