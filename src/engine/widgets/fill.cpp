#include "engine/widgets/fill.hpp"

#include "base/text.hpp"
#include "engine/widgets/calendar.hpp"
#include "engine/widgets/picker.hpp"
#include "engine/widgets/slider.hpp"
#include "engine/widgets/stepper.hpp"
#include "engine/widgets/wheel.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {

Result<Entered> fill_in(Session& session, const TextEntry& entry, const AnswerOptions& options) {
  session.memory().secrets.add(entry.secret ? entry.text : "");
  const std::optional<double> number = parse_number(entry.text);
  const auto date = parse_iso_date(entry.text);
  enum class Way { typing, sliding, turning, stepping, dating } way = Way::typing;
  const auto as_widget = [&](const Screen& screen, const Entry& named) -> Result<Entry> {
    const auto meant = [&](Way how, const Entry& widget) {
      way = how;
      return widget;
    };
    Result<Entry> field = as_text_field(screen, named);
    if (field || entry.secret) {
      way = Way::typing;
      return field;
    }
    if (const auto slider = related_control(screen, named, [](const Entry& one) { return one.role == Role::slider; })) {
      return meant(Way::sliding, *slider);
    }
    if (const auto wheel = related_control(screen, named, [&](const Entry& one) { return screen.node(one).wheel; })) {
      return meant(date ? Way::dating : Way::turning, *wheel);
    }
    if (number && (!screen.visible(named) || find_stepper(screen, named))) {
      return meant(Way::stepping, named);
    }
    // Tapping any other control could do harm, so the control must look like a date field.
    const std::optional<Entry> picker = related_control(screen, named, [&](const Entry& one) {
      return one.role == Role::text_field || one.role == Role::select || offers_date(screen, one);
    });
    return date && picker ? meant(Way::dating, *picker) : field;
  };
  Found found = TRY(aim(session, entry.field.value_or(Target()), {.wait = entry.wait, .refine = as_widget}));
  if (way == Way::stepping && !find_stepper(found.view.screen, found.entry)) {  // It has only now come into view.
    TRY(as_text_field(found.view.screen, found.entry));
  }
  if (way == Way::typing) {
    return enter_text(session, entry, options, std::move(found));
  }
  if (way == Way::dating) {
    Entered entered = TRY(pick_date(session, found, date.value_or(Date())));
    entered.widget = found.entry.uid;
    return entered;
  }
  Picker picker(session, found);
  const auto set = [&]() -> Result<> {
    if (way == Way::sliding) {
      TRY(set_slider(session, found, entry.text));
    } else if (way == Way::turning) {
      TRY(turn_wheel(session, found, {entry.text}));
    } else {
      TRY(set_stepper(session, found, number.value_or(0)));
    }
    return {};
  };
  const Result<> outcome = set();
  if (!outcome && session.sent() != Sent::yes) {
    return Failure(outcome.error());
  }
  View view = TRY(look_for_answer(session, options));
  TRY(picker.refuse_question(view));  // That is the likeliest reason for a widget to go away.
  TRY(Result<>(outcome));
  // The app may have put the value back after a moment.
  if (const std::optional<Found> same = follow_widget(view, found); same && way == Way::sliding) {
    TRY(expect_slider_at(session, *same, entry.text));
  }
  return Entered{.view = std::move(view), .widget = found.entry.uid};
}

}  // namespace tapsight
