#include "engine/widgets/stepper.hpp"

#include "base/text.hpp"
#include "engine/act/aim.hpp"
#include "engine/answer/answer.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

constexpr int k_max_steps = 200;

/// The text that says what a stepper counts; empty if there is none.
std::string counted_item(const Screen& screen, const Stepper& stepper) {
  const Context context = ContextFinder(screen).of(stepper.increase);
  for (const Part part : {Part::row, Part::beside}) {
    for (const Entry* other : context.parts[part]) {
      if (!count_shown(screen, *other) && alphanumerics(without_digits(other->label)).size() > 1 &&
          !has_purpose(screen, *other, Purpose::decrease)) {
        return other->label;
      }
    }
  }
  return {};
}

}  // namespace

Result<> set_stepper(Session& session, Found found, double value) {
  const std::string name = found.name();
  std::optional<double> before;
  std::optional<Stepper> stepper = find_stepper(found.view.screen, found.entry);
  const std::string subject = stepper ? counted_item(found.view.screen, *stepper) : "";
  for (int steps = 0;; ++steps) {
    // An app may remove a row that reaches zero, and reuse its buttons for the next row.
    if (!stepper || counted_item(found.view.screen, *stepper) != subject) {
      if (before == 1 && value == 0) {
        return {};
      }
      return fail(Code::stale_ref,
                  fmt::format("the buttons of {} went away while it was being set, after it showed {}", name,
                              before.value_or(0)),
                  "tapsight ui");
    }
    if (std::abs(stepper->value - value) < 1e-9) {
      return {};
    }
    const Entry button = stepper->value < value ? stepper->increase : stepper->decrease;
    const bool has_overshot = before && (*before - value) * (stepper->value - value) < 0;
    if (before == stepper->value || has_overshot || steps == k_max_steps || found.view.screen.node(button).disabled) {
      const char* hint = steps == k_max_steps ? "run the command again to go on" : "it goes no further";
      return fail(Code::text_mismatch, fmt::format("{} shows {}, not {}", name, stepper->value, value),
                  has_overshot ? "it moves in larger steps" : hint);
    }
    before = stepper->value;
    TRY(tap_entry(session, found.view.screen, button));
    View view = TRY(look_for_answer(session, {}));
    // The named entry may be the count itself, which an app may redraw.
    std::optional<Found> same = follow_widget(view, found);
    if (!same) {
      found.entry = button;
      same = follow_widget(std::move(view), found);
    }
    stepper = same ? find_stepper(same->view.screen, same->entry) : std::nullopt;
    found = std::move(same).value_or(Found());
  }
}

}  // namespace tapsight
