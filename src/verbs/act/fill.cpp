#include "verbs/common/typing.hpp"

namespace tapsight {
namespace {

Result<Work> plan_fill(Arguments& arguments) {
  Target field = TRY(take_target(arguments));
  return plan_entry(arguments, {.field = std::move(field), .replace = true}, true);
}

const RegisterVerb fill_verb([] {
  return Verb{
      .name = "fill",
      .family = Family::act,
      .help_order = 4,
      .words = {k_target_word, k_typed_word},
      .summary = "Replace a field's text, or set a slider, a stepper or a date",
      .details =
          "It taps the field, selects what is there, types, and reads the field back. An empty TEXT clears "
          "it.\nA slider, a stepper or a wheel is moved by touch until it shows the value. A date is 1990-05-15: a\n"
          "calendar or wheels are opened and turned to it. A page's time field takes the form in its hint.",
      .examples = {"fill Email a@example.com", "fill Volume 70"},
      .options = joined({{slowly_option()}, typing_options(), aiming_options()}),
      .traits = {Trait::sends_input},
      .plan = plan_fill,
      .run_in_client = run_with_text};
});

}  // namespace
}  // namespace tapsight
