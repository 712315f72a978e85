#include "gesture/paths.hpp"
#include "verbs/common/pressing.hpp"

namespace tapsight {
namespace {

Result<Work> plan_double_tap(Arguments& arguments) {
  return touch_on_target(arguments, [](const Found& found) { return double_tap_path(found.entry.tap); });
}

const RegisterVerb double_tap_verb([] {
  return Verb{.name = "double-tap",
              .family = Family::act,
              .words = {k_target_word},
              .summary = "Tap twice, quickly",
              .examples = {"double-tap @3"},
              .options = aiming_options(),
              .traits = {Trait::sends_input},
              .plan = plan_double_tap};
});

}  // namespace
}  // namespace tapsight
