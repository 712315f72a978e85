#include "engine/widgets/fill.hpp"

#include "base/text.hpp"
#include "engine/widgets/calendar.hpp"
#include "engine/widgets/picker.hpp"
#include "engine/widgets/slider.hpp"
#include "engine/widgets/stepper.hpp"
#include "engine/widgets/wheel.hpp"

namespace tapsight {

Result<Entered> fill_in(Session& session, const TextEntry& entry, const AnswerOptions& options) {
  session.memory().secrets.add(entry.secret ? entry.text : "");
  const std::optional<double> number = parse_number(entry.text);
  const auto date = parse_iso_date(entry.text);
  enum class Kind { text_field, slider, wheel, stepper, date_picker } kind = Kind::text_field;
  const auto resolve_widget = [&](const Screen& screen, const Entry& named) -> Result<Entry> {
    kind = Kind::text_field;
    Result<Entry> field = resolve_text_field(screen, named);
    if (field || entry.secret) {
      return field;
    }
    if (const auto slider = related_control(screen, named, [](const Entry& one) { return one.role == Role::slider; })) {
      kind = Kind::slider;
      return *slider;
    }
    if (const auto wheel = related_control(screen, named, [&](const Entry& one) { return screen.node(one).wheel; })) {
      kind = date ? Kind::date_picker : Kind::wheel;
      return *wheel;
    }
    if (number && (!screen.visible(named) || find_stepper(screen, named))) {
      kind = Kind::stepper;
      return named;
    }
    // Tapping any other control could do harm, so the control must look like a date field.
    const std::optional<Entry> picker = related_control(screen, named, [&](const Entry& one) {
      return one.role == Role::text_field || one.role == Role::select || is_date_control(screen, one);
    });
    if (date && picker) {
      kind = Kind::date_picker;
      return *picker;
    }
    return field;
  };
  Found found = TRY(aim(session, entry.field.value_or(Target()), {.wait = entry.wait, .refine = resolve_widget}));
  // A target that was out of view was assumed to be a stepper, and may not be one.
  if (kind == Kind::stepper && !find_stepper(found.view.screen, found.entry)) {
    TRY(resolve_text_field(found.view.screen, found.entry));
  }
  if (kind == Kind::text_field) {
    return enter_text(session, entry, options, std::move(found));
  }
  if (kind == Kind::date_picker) {
    Entered entered = TRY(pick_date(session, found, date.value_or(Date())));
    entered.widget = found.entry.uid;
    return entered;
  }
  Picker picker(session, found);
  const auto set = [&]() -> Result<> {
    if (kind == Kind::slider) {
      return set_slider(session, found, entry.text);
    }
    if (kind == Kind::stepper) {
      return set_stepper(session, found, number.value_or(0));
    }
    TRY(turn_wheel(session, found, {entry.text}));
    return {};
  };
  const Result<> outcome = set();
  if (!outcome && session.sent() != Sent::yes) {
    return Failure(outcome.error());
  }
  View view = TRY(look_for_answer(session, options));
  TRY(picker.refuse_question(view));  // A new dialog explains a failure better than the error does.
  TRY(Result<>(outcome));
  // The app may have put the value back after a moment.
  if (const std::optional<Found> same = follow_widget(view, found); same && kind == Kind::slider) {
    TRY(expect_slider_at(session, *same, entry.text));
  }
  return Entered{.view = std::move(view), .widget = found.entry.uid};
}

}  // namespace tapsight
