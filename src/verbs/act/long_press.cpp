#include "verbs/common/pressing.hpp"

namespace tapsight {
namespace {

const RegisterVerb long_press_verb([] {
  return Verb{.name = "long-press",
              .family = Family::act,
              .words = {k_target_word},
              .summary = "Touch and hold",
              .examples = {"long-press @3 --duration 2s"},
              .options = press_options(800ms),
              .traits = {Trait::sends_input},
              .plan = plan_press};
});

}  // namespace
}  // namespace tapsight
