#include "engine/widgets/calendar.hpp"

#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "engine/widgets/choose.hpp"
#include "engine/widgets/wheel.hpp"
#include "gesture/paths.hpp"
#include "screen/query/purposes.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr int k_most_pages = 400;
constexpr size_t k_fewest_days = 14;

struct Date {
  int year = 0;
  int month = 0;
  int day = 0;

  int months() const { return year * 12 + month; }
  std::string text() const { return fmt::format("{}-{:02}-{:02}", year, month, day); }
};

/// The day that an entry's text stands for, alone or as part of a whole date; 0 if none.
int day_of(const Entry& entry) {
  static const RE2 counted(R"((\d{1,2})\s*[日일])");
  if (int day = 0; RE2::PartialMatch(entry.label, counted, &day)) {
    return day;
  }
  const std::vector<double> numbers = numbers_in(entry.label);
  const auto day = std::ranges::find_if(numbers, [](double number) { return number >= 1 && number <= 31; });
  return day != numbers.end() && (parse_number(entry.label) || month_in(entry.label)) ? rounded(*day) : 0;
}

/// The longest run of consecutive days: one month, without the days of the adjacent months.
std::vector<const Entry*> month_days(const Screen& screen, int from_node = 0) {
  std::vector<const Entry*> best;
  std::vector<const Entry*> run;
  for (const Entry& entry : screen.entries) {
    const int day = entry.node >= from_node && (from_node > 0 || screen.visible(entry)) ? day_of(entry) : 0;
    if (day == 0) {
      continue;
    }
    if (!run.empty() && day != day_of(*run.back()) + 1) {
      if (from_node > 0 && run.size() >= k_fewest_days) {
        break;
      }
      run.clear();
    }
    run.push_back(&entry);
    best = run.size() > best.size() ? run : best;
  }
  return best.size() >= k_fewest_days ? best : std::vector<const Entry*>();
}

/// The month and the year in a text, as far as it has them. "2030/3" works too.
Date month_named(const std::string& text) {
  static const RE2 numeric(R"(\s*\d{4}[-/.](\d{1,2})\s*)");
  Date date{year_in(text).value_or(0), month_in(text).value_or(0)};
  RE2::FullMatch(text, numeric, &date.month);
  return date;
}

/// The days' own labels take priority, since a heading may show the chosen date instead of the displayed month.
Date month_shown(const Screen& screen, const std::vector<const Entry*>& days) {
  Date shown;
  for (const Entry* entry = days[days.size() / 2]; entry >= screen.entries.data(); --entry) {
    const Date named = screen.visible(*entry) ? month_named(wording_of(screen, *entry)) : Date();
    shown = {shown.year != 0 ? shown.year : named.year, shown.month != 0 ? shown.month : named.month};
    if (entry == screen.entries.data()) {
      break;
    }
  }
  return shown;
}

std::vector<Entry> wheels_in_view(const Screen& screen) {
  std::vector<Entry> wheels;
  std::ranges::copy_if(screen.entries, std::back_inserter(wheels),
                       [&](const Entry& entry) { return screen.node(entry).wheel && screen.place(entry).is_clear(); });
  return wheels;
}

/// The year goes first and the day last, since a month's length depends on both.
Result<> turn_date_wheels(Session& session, const View& view, const Date& date) {
  const Screen& screen = view.screen;
  std::vector<Entry> wheels = wheels_in_view(screen);
  const auto take = [&](const auto& passes) -> std::optional<Entry> {
    const auto found = std::ranges::find_if(wheels, passes);
    std::optional<Entry> taken = found == wheels.end() ? std::nullopt : std::optional(*found);
    std::erase_if(wheels, [&](const Entry& wheel) { return taken && wheel.node == taken->node; });
    return taken;
  };
  const int first = wheels[0].node;
  const std::optional<Entry> year =
      take([&](const Entry& wheel) { return year_in(screen.node(wheel).value).has_value(); });
  const std::optional<Entry> month = take([&](const Entry& wheel) {
    return month_in(screen.node(wheel).value) || wheel_rows(screen, wheel).size() == 12 ||
           (year && year->node == first);
  });
  const std::optional<Entry> day =
      take([&](const Entry& wheel) { return sole_number(screen.node(wheel).value).has_value(); });
  if (!year || !month || !day) {
    return fail(Code::not_found, "the wheels cannot be identified as a year, a month and a day",
                "turn each one: tapsight select TARGET OPTION");
  }
  for (const auto& [wheel, rank] : {std::pair(*year, date.year), {*month, date.month}, {*day, date.day}}) {
    TRY(turn_wheel(session, {view, wheel}, {std::to_string(rank), rank}));
  }
  return {};
}

/// The buttons near the calendar that page it in one direction.
std::vector<const Entry*> paging_buttons(const Screen& screen, const std::vector<const Entry*>& days, Purpose way) {
  const Rect first = screen.node(*days.front()).frame;
  const Rect grid = first.unite(screen.node(*days.back()).frame);
  std::vector<const Entry*> found;
  for (const Entry& entry : screen.entries) {
    const bool near = entry.tap.y > grid.y - first.height * 3 && entry.tap.y < grid.bottom() + first.height;
    if (near && has_purpose(screen, entry, way) && !screen.node(entry).disabled &&
        (entry.band != Band::top || days.front()->band == Band::top || !has_purpose(screen, entry, Purpose::back))) {
      found.push_back(&entry);
    }
  }
  return found;
}

Result<> tap_day(Session& session, const Screen& screen, const std::vector<const Entry*>& days, const Date& date) {
  const auto day = std::ranges::find_if(days, [&](const Entry* entry) { return day_of(*entry) == date.day; });
  if (day == days.end()) {
    return fail(Code::not_found, "the calendar does not offer " + date.text(), "it is left open: tapsight diff");
  }
  return tap_seen(session, screen, **day);
}

/// For a calendar that lists its months one under the other.
Result<> tap_listed_day(Session& session, const Date& date) {
  for (int tries = 0; tries < 2; ++tries) {
    View view = TRY(session.look({.request = {.whole = true}, .after_input = true}));
    Screen& screen = view.screen;
    const auto title = std::find_if(screen.entries.rbegin(), screen.entries.rend(), [&](const Entry& entry) {
      return day_of(entry) == 0 && month_named(entry.label).months() == date.months();
    });
    if (title == screen.entries.rend()) {
      break;
    }
    if (screen.visible(*title) || tries > 0) {
      return tap_day(session, screen, month_days(screen, title->node), date);
    }
    TRY(aim_at_seen(session, screen, *title));  // Its days may be drawn only once it is in view.
  }
  return fail(Code::not_found, "the calendar does not reach " + date.text(), "it is left open: tapsight diff");
}

Result<> turn_calendar(Session& session, View view, const Date& date) {
  std::map<std::pair<Purpose, size_t>, int> strides;  // How many months each button was seen to move.
  std::optional<std::pair<Purpose, size_t>> pressed;
  int before = 0;
  for (int pages = 0; pages < k_most_pages; ++pages) {
    const Screen& screen = view.screen;
    const std::vector<const Entry*> days = month_days(screen);
    const Date shown = days.empty() ? Date() : month_shown(screen, days);
    if (shown.month == 0 || shown.year == 0) {
      return fail(Code::not_found, "no calendar with its month and year is on screen", "tapsight ui");
    }
    const int missing = date.months() - shown.months();
    if (missing == 0) {
      return tap_day(session, screen, days, date);
    }
    if (pressed) {
      strides[*pressed] = std::abs(shown.months() - before);
    }
    const Purpose way = missing > 0 ? Purpose::later : Purpose::earlier;
    const std::vector<const Entry*> buttons = paging_buttons(screen, days, way);
    // Take the largest step that does not pass the month. If the month is far, an untried button is worth a try.
    pressed.reset();
    int longest = 0;
    for (size_t i = 0; i < buttons.size(); ++i) {
      const auto known = strides.find({way, i});
      const bool yearly = fold(buttons[i]->label).find("year") != std::string::npos;
      const int stride = known != strides.end() ? known->second : yearly || (i > 0 && std::abs(missing) >= 12) ? 12 : 1;
      if (stride > longest && stride <= std::abs(missing)) {
        longest = stride;
        pressed = {way, i};
      }
    }
    if (!pressed) {
      return tap_listed_day(session, date);
    }
    before = shown.months();
    TRY(tap_seen(session, screen, *buttons[pressed->second]));
    view = TRY(session.look({.after_input = true}));
  }
  return fail(Code::timeout, fmt::format("the calendar is not at {} after {} pages", date.text(), k_most_pages),
              "run the command again to go on");
}

}  // namespace

bool offers_date(const Screen& screen, const Entry& entry) {
  static const RE2 names(
      R"(\b(date|day|birthday|when|due|calendar|datum|fecha|check-?(in|out)|arrival|departure)\b|日|\d+[-/.]\d+[-/.]\d+)");
  const std::string words = fold(wording_of(screen, entry) + " " + entry.icon);
  return (is_control(entry.role) || !month_days(screen).empty()) &&
         (RE2::PartialMatch(words, names) || month_in(words) || year_in(words) || day_of(entry) != 0);
}

Result<> pick_date(Session& session, const Found& field, std::chrono::year_month_day date) {
  const Date wanted{static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
                    static_cast<int>(static_cast<unsigned>(date.day()))};
  const auto is_open = [](const Screen& screen) {
    return wheels_in_view(screen).size() > 1 || !month_days(screen).empty();
  };
  const bool opens = !is_open(field.view.screen);
  TRY(opens ? session.touch(press_path({field.entry.tap})) : Result<>());
  View view = TRY(session.look({.after_input = opens}));
  if (!is_open(view.screen)) {
    return fail(Code::not_found, field.name() + " was tapped, but opened no calendar and no wheels", "tapsight diff");
  }
  TRY(wheels_in_view(view.screen).size() > 1 ? turn_date_wheels(session, view, wanted)
                                             : turn_calendar(session, std::move(view), wanted));
  if (!opens) {
    return {};
  }
  const View last = TRY(confirm_picker(session, field));
  const Entry* same = last.screen.entry_with_uid(field.entry.uid);
  const std::string shown = same == nullptr ? "" : squash(wording_of(last.screen, *same));
  const std::vector<double> numbers = numbers_in(shown);
  if (numbers.size() > 1 && std::ranges::count(numbers, wanted.day) == 0 &&
      shown.find(fmt::format("{:02}.", wanted.day)) == std::string::npos) {
    return fail(Code::text_mismatch, fmt::format("{} shows {}, not {}", field.name(), quote(shown), wanted.text()),
                "tapsight ui");
  }
  return {};
}

}  // namespace tapsight
