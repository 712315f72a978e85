#include "verbs/common/expectation.hpp"

namespace tapsight {
namespace {

Result<Work> plan_assert(Arguments& arguments) {
  const Expectation expected = TRY(take_expectation(arguments));
  return [expected](Session& session) -> Result<Reply> {
    const CheckMatch met = TRY(await_condition(session, expected, 0ms));
    record_found(session, met);
    return Reply{"ok " + met.line + unsettled_lines(met.view),
                 {{"found", met.line}, {"settled", met.view.unsettled.empty()}}};
  };
}

const RegisterVerb assert_verb([] {
  return Verb{.name = "assert",
              .family = Family::check,
              .rank = 2,
              .words = {k_target_word},
              .summary = "Check the same at once, and exit 1 if it is not so",
              .details = k_condition_details,
              .examples = {"assert Wi-Fi --state on"},
              .options = expectation_options(),
              .traits = {Trait::recorded},
              .plan = plan_assert};
});

}  // namespace
}  // namespace tapsight
