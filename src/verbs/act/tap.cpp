#include "gesture/paths.hpp"
#include "verbs/common/pressing.hpp"

namespace tapsight {
namespace {

const RegisterVerb tap_verb([] {
  return Verb{.name = "tap",
              .family = Family::act,
              .help_order = 1,
              .words = {k_target_word},
              .summary = "Tap an element or a point",
              .details =
                  "The target is found on the live screen first, and scrolled into view if needed. A target that is "
                  "gone,\ncovered, disabled, ambiguous or changed since you saw it is refused, and nothing is sent.",
              .examples = {"tap @3", "tap 'Sign in'"},
              .options = press_options(k_tap_time),
              .traits = {Trait::sends_input},
              .plan = plan_press};
});

}  // namespace
}  // namespace tapsight
