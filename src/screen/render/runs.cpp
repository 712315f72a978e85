#include "screen/render/runs.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_days_per_week = 7;
constexpr size_t k_min_calendar_days = 3 * k_days_per_week;
constexpr size_t k_max_day_label_length = 60;
constexpr ptrdiff_t k_min_keyboard_keys = 20;
constexpr size_t k_min_run = 3;
constexpr size_t k_min_identical_run = 5;

using LineSpan = std::span<const PrintedLine>;

bool is_single_control(const PrintedLine& line) {
  return line.entry != nullptr && line.others.empty() && line.entry->ref != 0 && is_control(line.entry->role);
}

/// What every kind of run requires of two adjacent lines.
bool can_share_run(const Screen& screen, const PrintedLine& previous, const PrintedLine& line) {
  return is_single_control(previous) && is_single_control(line) && line.entry->ref == previous.entry->ref + 1 &&
         line.entry->role == previous.entry->role && line.entry->band == previous.entry->band &&
         line.sign == previous.sign && screen.states(*line.entry) == screen.states(*previous.entry);
}

/// `continues(i)` says whether line `i` extends the run of line `i - 1`. `format` gives a run's text after its refs.
template <typename Continues, typename Format>
void replace_runs(const Screen& screen, std::vector<PrintedLine>& lines, size_t min_length, Continues continues,
                  Format format) {
  std::vector<PrintedLine> folded;
  for (size_t first = 0, end = 1; first < lines.size(); first = end++) {
    while (end < lines.size() && continues(end) && can_share_run(screen, lines[end - 1], lines[end])) {
      ++end;
    }
    const auto run = std::span(lines).subspan(first, end - first);
    if (run.size() < min_length) {
      std::ranges::move(run, std::back_inserter(folded));
      continue;
    }
    folded.push_back({.text = fmt::format("@{}..{} {}", run[0].entry->ref, run.back().entry->ref, format(run)),
                      .entry = run[0].entry,
                      .sign = run[0].sign});
    std::ranges::transform(run.subspan(1), std::back_inserter(folded.back().others), &PrintedLine::entry);
  }
  lines = std::move(folded);
}

/// A day's pattern is its text without the day's number. Returns nullopt if the text does not have that number.
std::optional<std::string> day_pattern(std::string_view text, size_t day) {
  static const RE2 number(R"((\d+)(?:st|nd|rd|th)?)");
  re2::StringPiece rest(text.data(), text.size());
  for (re2::StringPiece digits; RE2::FindAndConsume(&rest, number, &digits);) {
    if (parse_number({digits.data(), digits.size()}) == static_cast<double>(day)) {
      return fmt::format("{}\n{}", text.substr(0, digits.data() - text.data()),
                         std::string_view(rest.data(), rest.size()));
    }
  }
  return std::nullopt;
}

/// The patterns of the days 1, 2, 3 and so on at the start of `lines`, for as long as they form seven columns.
std::vector<std::string> month_patterns(const Screen& screen, LineSpan lines) {
  const auto column = [&](size_t index) { return screen.node(*lines[index].entry).frame.centre().x; };
  std::vector<std::string> patterns;
  for (size_t i = 0; i < lines.size() && is_single_control(lines[i]); ++i) {
    const std::string& label = lines[i].entry->label;
    const auto pattern = label.size() <= k_max_day_label_length ? day_pattern(label, i + 1) : std::nullopt;
    if (!pattern || (i > 0 && std::abs(column(i) - column(i - 1)) < 2) ||
        (i >= k_days_per_week && std::abs(column(i) - column(i - k_days_per_week)) >= 2)) {
      break;
    }
    patterns.push_back(*pattern);
  }
  return patterns;
}

/// For each day, whether it has the usual pattern of its column. No day is regular unless the seven columns have either
/// one pattern or seven different ones, as they do when each names its weekday.
std::vector<bool> find_regular_days(const std::vector<std::string>& patterns) {
  std::array<std::string, k_days_per_week> common;
  for (size_t i = 0; i < patterns.size(); ++i) {
    size_t count = 0;
    for (size_t k = i % k_days_per_week; k < patterns.size(); k += k_days_per_week) {
      count += patterns[k] == patterns[i] ? 1 : 0;
    }
    if (count >= 3) {
      common.at(i % k_days_per_week) = patterns[i];
    }
  }
  const size_t distinct = std::set(common.begin(), common.end()).size();
  // A column with more words than most says something besides its weekday, such as "Fri 18 full".
  const auto word_count = [](const std::string& pattern) { return split(normalize_space(pattern), ' ').size(); };
  std::vector<bool> regular(patterns.size());
  for (size_t i = 0; i < patterns.size(); ++i) {
    regular[i] = (distinct == 1 || distinct == k_days_per_week) && patterns[i] == common.at(i % k_days_per_week) &&
                 std::ranges::count(common, word_count(patterns[i]), word_count) > 3;
  }
  return regular;
}

/// For each line, its day of the month if it may be part of a run of days, and otherwise 0.
std::vector<size_t> number_days(const Screen& screen, LineSpan lines) {
  std::vector<size_t> days;
  while (days.size() < lines.size()) {
    const LineSpan rest = lines.subspan(days.size());
    const std::vector<std::string> patterns = month_patterns(screen, rest);
    if (patterns.size() < k_min_calendar_days) {
      days.push_back(0);
      continue;
    }
    const std::vector<bool> regular = find_regular_days(patterns);
    for (size_t i = 0; i < regular.size(); ++i) {
      days.push_back(regular[i] && screen.node(*rest[i].entry).value.empty() ? i + 1 : 0);
    }
  }
  return days;
}

std::string format_day(const Screen& screen, const Entry& day) {
  std::string texts = quote(screen.drawn_text(day, 0));
  for (size_t i = 1; i <= day.texts.size(); ++i) {
    texts += " " + quote(cut(screen.drawn_text(day, i), k_max_day_label_length));
  }
  return texts;
}

void fold_days(const Screen& screen, std::vector<PrintedLine>& lines) {
  const std::vector<size_t> days = number_days(screen, lines);
  const auto continues = [&](size_t i) {
    // A text after the label must be the same on both days, or differ only in the day's number.
    const auto texts_agree = [&](const std::string& previous, const std::string& text) {
      const std::optional<std::string> pattern = day_pattern(text, days[i]);
      return previous == text || (pattern && pattern == day_pattern(previous, days[i - 1]));
    };
    return days[i - 1] != 0 && days[i] == days[i - 1] + 1 &&
           lines[i].entry->state_icon == lines[i - 1].entry->state_icon &&
           std::ranges::equal(lines[i - 1].entry->texts, lines[i].entry->texts, texts_agree);
  };
  replace_runs(screen, lines, k_min_run, continues, [&](LineSpan run) {
    const Entry& last = *run.back().entry;
    std::vector<std::string> words = screen.states(last);
    words.insert(words.begin(), fmt::format("{} {} to {}", role_name(last.role), format_day(screen, *run[0].entry),
                                            format_day(screen, last)));
    return join(words, " ");
  });
}

void fold_keys(const Screen& screen, std::vector<PrintedLine>& lines) {
  const auto is_key = [&](const PrintedLine& line) {
    const Entry* key = line.entry;
    return is_single_control(line) && key->texts.empty() && count_characters(key->label) == 1 &&
           screen.node(*key).value.empty() && screen.states(*key).empty();
  };
  if (std::ranges::count_if(lines, is_key) < k_min_keyboard_keys) {
    return;
  }
  const auto continues = [&](size_t i) {
    return is_key(lines[i - 1]) && is_key(lines[i]) &&
           share_a_line(screen.node(*lines[i - 1].entry).frame, screen.node(*lines[i].entry).frame);
  };
  replace_runs(screen, lines, k_min_run, continues, [&](LineSpan run) {
    std::vector<std::string_view> labels;
    std::ranges::for_each(run, [&](const PrintedLine& key) { labels.push_back(screen.drawn_text(*key.entry, 0)); });
    return fmt::format("{} keys {}", role_name(run[0].entry->role), quote(join(labels, " ")));
  });
}

/// Folds icons with no text whose lines differ only in their refs, such as the squares of a heat map.
void fold_identical_controls(const Screen& screen, std::vector<PrintedLine>& lines) {
  const auto is_textless = [&](const PrintedLine& line) {
    return is_single_control(line) && line.entry->label.empty() && !line.entry->icon.empty() &&
           line.entry->cell.table < 0 && screen.node(*line.entry).value.empty() &&
           screen.node(*line.entry).hint.empty();
  };
  const auto after_ref = [](const PrintedLine& line) { return line.text.substr(line.text.find(' ') + 1); };
  const auto continues = [&](size_t i) {
    return is_textless(lines[i - 1]) && is_textless(lines[i]) && after_ref(lines[i - 1]) == after_ref(lines[i]);
  };
  replace_runs(screen, lines, k_min_identical_run, continues, [&](LineSpan run) { return after_ref(run[0]); });
}

}  // namespace

void fold_runs(const Screen& screen, std::vector<PrintedLine>& lines) {
  fold_days(screen, lines);
  fold_keys(screen, lines);
  fold_identical_controls(screen, lines);
}

}  // namespace tapsight
