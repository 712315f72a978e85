#include "engine/widgets/calendar.hpp"

#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "engine/widgets/picker.hpp"
#include "engine/widgets/wheel.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr int k_max_calendar_pages = 400;
constexpr size_t k_min_days = 14;

struct DateParts {
  int year = 0;
  int month = 0;
  int day = 0;

  int months() const { return year * 12 + month; }
  std::string text() const { return fmt::format("{}-{:02}-{:02}", year, month, day); }
};

/// The day that an entry's text stands for, alone or as part of a whole date; 0 if none.
int day_of(const Entry& entry) {
  static const RE2 day_with_suffix(R"((\d{1,2})\s*[日일])");
  if (int day = 0; RE2::PartialMatch(entry.label, day_with_suffix, &day)) {
    return day;
  }
  const std::vector<double> numbers = numbers_in(entry.label);
  const auto day = std::ranges::find_if(numbers, [](double number) { return number >= 1 && number <= 31; });
  return day != numbers.end() && (parse_number(entry.label) || month_in(entry.label)) ? rounded(*day) : 0;
}

/// The longest visible run of consecutive days: one month, without the days of the adjacent months. With `from_node`,
/// the first such run after that node, whether or not it is visible.
std::vector<const Entry*> month_days(const Screen& screen, int from_node = 0) {
  std::vector<const Entry*> best;
  std::vector<const Entry*> run;
  for (const Entry& entry : screen.entries) {
    const int day = entry.node >= from_node && (from_node > 0 || screen.visible(entry)) ? day_of(entry) : 0;
    if (day == 0) {
      continue;
    }
    if (!run.empty() && day != day_of(*run.back()) + 1) {
      if (from_node > 0 && run.size() >= k_min_days) {
        break;
      }
      run.clear();
    }
    run.push_back(&entry);
    if (run.size() > best.size()) {
      best = run;
    }
  }
  return best.size() >= k_min_days ? best : std::vector<const Entry*>();
}

/// The month and the year in a text such as "March 2030" or "2030/3". A missing part is 0.
DateParts parse_month(const std::string& text) {
  static const RE2 numeric(R"(\s*\d{4}[-/.](\d{1,2})\s*)");
  DateParts date{year_in(text).value_or(0), month_in(text).value_or(0)};
  RE2::FullMatch(text, numeric, &date.month);
  return date;
}

/// The displayed month. The days' own labels are read first, since a heading may show the chosen date instead.
DateParts month_shown(const Screen& screen, const std::vector<const Entry*>& days) {
  DateParts shown;
  for (const Entry* entry = days[days.size() / 2]; entry >= screen.entries.data(); --entry) {
    const DateParts named = screen.visible(*entry) ? parse_month(full_text(screen, *entry)) : DateParts();
    if (shown.year == 0) {
      shown.year = named.year;
    }
    if (shown.month == 0) {
      shown.month = named.month;
    }
    if (entry == screen.entries.data()) {
      break;
    }
  }
  return shown;
}

std::vector<Entry> wheels_in_view(const Screen& screen) {
  std::vector<Entry> wheels;
  std::ranges::copy_if(screen.entries, std::back_inserter(wheels), [&](const Entry& entry) {
    return screen.node(entry).wheel && screen.place(entry).is_hittable();
  });
  return wheels;
}

/// Whether a text only names a day, a month or a year.
bool is_calendar_text(const std::string& text) {
  return is_date_or_time(text) || (count_characters(text) <= 30 && text.find('?') == std::string::npos &&
                                   month_in(text) && split(text, ' ').size() <= 5 && numbers_in(text).size() <= 2);
}

/// Turns the year's wheel first and the day's last, since the number of days depends on the year and the month.
Result<> turn_date_wheels(Session& session, const View& view, std::vector<Entry> wheels, const DateParts& date) {
  const Screen& screen = view.screen;
  const auto take = [&](const auto& passes) -> std::optional<Entry> {
    const auto found = std::ranges::find_if(wheels, passes);
    if (found == wheels.end()) {
      return std::nullopt;
    }
    Entry taken = std::move(*found);
    wheels.erase(found);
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
std::vector<const Entry*> paging_buttons(const Screen& screen, const std::vector<const Entry*>& days,
                                         Purpose direction) {
  const Rect first = screen.node(*days.front()).frame;
  const Rect grid = first.unite(screen.node(*days.back()).frame);
  std::vector<const Entry*> found;
  for (const Entry& entry : screen.entries) {
    const bool near = entry.tap.y > grid.y - first.height * 3 && entry.tap.y < grid.bottom() + first.height;
    // A plain Next or Previous below the calendar belongs to the form around it.
    const bool is_form_button = entry.tap.y > first.y &&
                                (fold_case(entry.label) == "next" || fold_case(entry.label).starts_with("prev")) &&
                                entry.label.find(' ') == std::string::npos;
    if (near && !is_form_button && has_purpose(screen, entry, direction) && !screen.node(entry).disabled &&
        (entry.band != Band::top || days.front()->band == Band::top || !has_purpose(screen, entry, Purpose::back))) {
      found.push_back(&entry);
    }
  }
  return found;
}

Result<> tap_day(Session& session, Picker& picker, const Screen& screen, const std::vector<const Entry*>& days,
                 const DateParts& date) {
  const auto day = std::ranges::find_if(days, [&](const Entry* entry) { return day_of(*entry) == date.day; });
  if (day == days.end()) {
    return fail(Code::not_found, "the calendar does not offer " + date.text(), "it is left open: tapsight diff");
  }
  picker.record_popup(screen, **day);
  return tap_entry(session, screen, **day);
}

/// Taps the day in a calendar that lists its months one under the other.
Result<> tap_listed_day(Session& session, Picker& picker, const DateParts& date) {
  for (int tries = 0; tries < 2; ++tries) {
    View view = TRY(session.look({.request = {.whole = true}, .after_input = true}));
    const Screen screen = picker.popup_in(view.screen);
    const auto title = std::find_if(screen.entries.rbegin(), screen.entries.rend(), [&](const Entry& entry) {
      return day_of(entry) == 0 && parse_month(entry.label).months() == date.months();
    });
    if (title == screen.entries.rend()) {
      break;
    }
    if (screen.visible(*title) || tries > 0) {
      return tap_day(session, picker, view.screen, month_days(screen, title->node), date);
    }
    TRY(aim_at_entry(session, view.screen, *title));  // Its days may be drawn only once it is in view.
  }
  return fail(Code::not_found, "the calendar does not reach " + date.text(), "it is left open: tapsight diff");
}

Result<> turn_calendar(Session& session, Picker& picker, View view, const DateParts& date) {
  std::map<std::pair<Purpose, size_t>, int> months_per_button;  // How many months each button was seen to move.
  std::optional<std::pair<Purpose, size_t>> pressed;
  int before = 0;
  for (int pages = 0; pages < k_max_calendar_pages; ++pages) {
    const Screen screen = picker.popup_in(view.screen);
    const std::vector<const Entry*> days = month_days(screen);
    const DateParts shown = days.empty() ? DateParts() : month_shown(screen, days);
    if (shown.month == 0 || shown.year == 0) {
      return fail(Code::not_found, "no calendar with its month and year is on screen", "tapsight ui");
    }
    const int months_to_go = date.months() - shown.months();
    if (months_to_go == 0) {
      return tap_day(session, picker, view.screen, days, date);
    }
    if (pressed) {
      months_per_button[*pressed] = std::abs(shown.months() - before);
    }
    const Purpose direction = months_to_go > 0 ? Purpose::later : Purpose::earlier;
    const std::vector<const Entry*> buttons = paging_buttons(screen, days, direction);
    // Take the largest step that does not pass the month. If the month is far, an untried button is worth a try.
    pressed.reset();
    int longest = 0;
    for (size_t i = 0; i < buttons.size(); ++i) {
      const auto known = months_per_button.find({direction, i});
      const bool yearly = fold_case(buttons[i]->label).find("year") != std::string::npos;
      int stride = yearly || (i > 0 && std::abs(months_to_go) >= 12) ? 12 : 1;
      if (known != months_per_button.end()) {
        stride = known->second;
      }
      if (stride > longest && stride <= std::abs(months_to_go)) {
        longest = stride;
        pressed = {direction, i};
      }
    }
    if (!pressed) {
      return tap_listed_day(session, picker, date);
    }
    before = shown.months();
    picker.record_popup(view.screen, *days[0]);
    TRY(tap_entry(session, view.screen, *buttons[pressed->second]));
    view = TRY(session.look({.after_input = true}));
    TRY(picker.refuse_question(view, is_calendar_text));
  }
  return fail(Code::timeout, fmt::format("the calendar is not at {} after {} pages", date.text(), k_max_calendar_pages),
              "run the command again to go on");
}

/// The lines of a calendar or of date wheels that were open before the command, if they belong to the field.
std::vector<Entry> already_open_picker(const Found& field) {
  const Screen& screen = field.view.screen;
  std::vector<int> nodes;
  std::ranges::transform(month_days(screen), std::back_inserter(nodes), &Entry::node);
  if (nodes.empty() && wheels_in_view(screen).size() > 1) {
    std::ranges::transform(wheels_in_view(screen), std::back_inserter(nodes), &Entry::node);
  }
  if (nodes.empty()) {
    return {};
  }
  const auto [first, last] = std::ranges::minmax(nodes);
  // The calendar's header is within this many lines before its first day.
  constexpr ptrdiff_t k_max_header_lines = 16;
  const auto start = std::ranges::find(screen.entries, first, &Entry::node);
  const auto field_position = std::ranges::find(screen.entries, field.entry.node, &Entry::node);
  const auto is_other_field = [&](const Entry& entry) {
    return entry.node != field.entry.node && !screen.node(entry).wheel &&
           (entry.role == Role::text_field ||
            (is_control(entry.role) && shows_date(full_text(screen, entry), Date()).has_value() && day_of(entry) == 0));
  };
  const bool is_inside_picker = field.entry.node >= first && field.entry.node <= last;
  const bool is_just_before = field_position < start && start - field_position <= k_max_header_lines &&
                              std::none_of(field_position, start, is_other_field);
  const bool is_input = field.entry.role == Role::text_field || field.entry.role == Role::select;
  const bool has_sibling =
      field_position != screen.entries.begin() && is_input && is_other_field(*(field_position - 1));
  if (!is_inside_picker && field.node().expanded != Tristate::yes &&
      (!is_just_before || (has_sibling && !field.node().focused))) {
    return {};
  }
  std::vector<Entry> lines;
  const auto end = std::ranges::find(screen.entries, last, &Entry::node) + 1;
  std::copy_if(start - std::min(k_max_header_lines, start - screen.entries.begin()), std::max(start, end),
               std::back_inserter(lines),
               [&](const Entry& entry) { return !is_input || entry.node != field.entry.node || is_inside_picker; });
  // The paging buttons may come after the days in the tree.
  std::copy_if(end, screen.entries.end(), std::back_inserter(lines), [&](const Entry& entry) {
    return screen.node(entry).frame.y < screen.tree.nodes[first].frame.y || day_of(entry) != 0;
  });
  return lines;
}

/// A calendar that is already `open` may belong to another field. So the field is tapped first, and the open calendar
/// is used only if the tap opens no other.
Result<Picker> open_picker(Session& session, const Found& field, const std::vector<Entry>& open) {
  const auto has_dates = [](const Screen& screen) {
    return !month_days(screen).empty() || wheels_in_view(screen).size() > 1;
  };
  const bool holds_date = field.entry.role == Role::text_field ||
                          (field.entry.role == Role::select && !field.node().wheel) ||
                          (field.entry.role == Role::button && day_of(field.entry) == 0 &&
                           shows_date(full_text(field.view.screen, field.entry), Date()).has_value());
  Picker inline_picker(session, field);
  inline_picker.adopt(open);
  if (!open.empty() && (!holds_date || field.node().expanded == Tristate::yes)) {
    return inline_picker;
  }
  Picker popup(session, field);
  const View view = TRY(popup.open());
  if (open.empty() || has_dates(popup.popup_in(view.screen))) {
    return popup;
  }
  if (!has_dates(inline_picker.popup_in(view.screen))) {
    TRY(inline_picker.open());  // The open calendar was the field's, and the tap has closed it.
  }
  return inline_picker;
}

/// Fails if the field shows anything but the date. Returns whether it shows the date in a known format.
Result<bool> check_date_field(const Screen& screen, const Entry& entry, const Found& field, Date date,
                              bool is_part_of_picker) {
  const Node& node = screen.node(entry);
  const std::string shown = is_part_of_picker ? "" : normalize_space(full_text(screen, entry));
  const std::string value = is_part_of_picker ? "" : node.value;
  const std::optional<bool> is_shown = shows_date(value.empty() ? shown : value, date);
  const bool is_left_empty = entry.role == Role::text_field && node.value.empty();
  const bool is_unchanged = !is_shown && !shown.empty() && entry.role == Role::text_field &&
                            node.value == field.node().value && month_days(screen).empty();
  const std::vector<double> numbers = numbers_in(value);
  const bool shows_another_day =
      !is_shown && !numbers.empty() && std::ranges::count(numbers, static_cast<unsigned>(date.day())) == 0;
  if (is_left_empty || is_shown == false || shows_another_day || is_unchanged ||
      swaps_day_and_month(node.value, node.hint, date)) {
    return fail(Code::text_mismatch,
                fmt::format("{} shows {}, not {}", field.name(), is_left_empty ? "nothing" : quote(shown),
                            format_iso_date(date)),
                "tapsight ui");
  }
  return is_shown.has_value();
}

/// Reads the date back from the field. A calendar with no field shows the choice only as the day's state, if at all.
Result<ReadBack> read_date(const View& view, const Found& field, Date date, bool is_part_of_picker) {
  const Screen& screen = view.screen;
  const Entry* same = screen.entry_with_uid(field.entry.uid);
  if (same == nullptr) {
    const Entry* there = entry_at_point(screen, field.entry.tap);
    same = there != nullptr && there->role == field.entry.role ? there : nullptr;
  }
  const bool is_shown = same != nullptr && TRY(check_date_field(screen, *same, field, date, is_part_of_picker));
  const bool is_marked = std::ranges::any_of(month_days(screen), [&](const Entry* day) {
    return day_of(*day) == static_cast<int>(static_cast<unsigned>(date.day())) &&
           (screen.node(*day).selected || screen.node(*day).checked == Tristate::yes);
  });
  return is_shown || is_marked || (is_part_of_picker && month_days(screen).empty()) ? ReadBack::exact
                                                                                    : ReadBack::unread;
}

}  // namespace

bool is_date_control(const Screen& screen, const Entry& entry) {
  static const RE2 names(
      R"(\b(date|day|birthday|when|due|calendar|datum|fecha|check-?(in|out)|arrival|departure)\b|日|\d+[-/.]\d+[-/.]\d+)");
  const std::string words = fold_case(full_text(screen, entry) + " " + entry.icon);
  if (month_in(words) || year_in(words) || day_of(entry) != 0) {
    return is_control(entry.role) || !month_days(screen).empty();
  }
  return RE2::PartialMatch(words, names) &&
         (is_control(entry.role) ||
          (!month_days(screen).empty() && ContextFinder(screen).dialog_around(entry.node) >= 0));
}

Result<Entered> pick_date(Session& session, const Found& field, Date date) {
  const DateParts wanted{static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
                         static_cast<int>(static_cast<unsigned>(date.day()))};
  const std::vector<Entry> open = already_open_picker(field);
  Picker picker = TRY(open_picker(session, field, open));
  View view = TRY(session.look());
  const Screen popup = picker.popup_in(view.screen);
  const std::vector<Entry> wheels = wheels_in_view(popup);
  if (wheels.size() > 1) {
    picker.record_popup(view.screen, wheels[0]);
    TRY(turn_date_wheels(session, view, wheels, wanted));
  } else if (!month_days(popup).empty()) {
    TRY(turn_calendar(session, picker, std::move(view), wanted));
  } else {
    TRY(picker.refuse_question(view));
    return fail(Code::not_found, field.name() + " was tapped, but opened no calendar and no wheels", "tapsight diff");
  }
  View last = TRY(picker.finish(is_calendar_text));
  const ReadBack verdict =
      TRY(read_date(last, field, date, std::ranges::count(open, field.entry.uid, &Entry::uid) > 0));
  return Entered{std::move(last), verdict};
}

}  // namespace tapsight
