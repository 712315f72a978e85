#include "verbs/common/expectation.hpp"

namespace tapsight {
namespace {

Result<Work> plan_assert(Arguments& arguments) {
  const Expectation expected = TRY(take_expectation(arguments));
  return [expected](Session& session) -> Result<Reply> {
    const CheckMatch match = TRY(await_condition(session, expected, 0ms));
    record_found(session, match);
    return Reply{"ok " + match.line + unsettled_lines(match.view),
                 {{"found", match.line}, {"settled", match.view.unsettled.empty()}}};
  };
}

const RegisterVerb assert_verb([] {
  return Verb{.name = "assert",
              .family = Family::check,
              .help_order = 2,
              .words = {k_target_word},
              .summary = "Like wait, but check once, and exit 1 if it fails",
              .details = k_condition_details,
              .examples = {"assert Wi-Fi --state on"},
              .options = expectation_options(),
              .traits = {Trait::recorded},
              .plan = plan_assert};
});

}  // namespace
}  // namespace tapsight
