#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

Result<Work> plan_updates(Arguments& arguments) {
  const bool hold = arguments.verb->name == "hold";
  const Millis expiry = arguments.time("--expire");
  if (hold && expiry == 0ms) {
    return arguments.misuse("--expire takes a time above 0; to end a hold, use updates release");
  }
  return action(arguments, [hold, expiry](Session& session) -> Result<Reply> {
    IdleControl& control =
        *TRY(ability<IdleControl>(session.device(), "hold an app's updates", "tapsight help app-protocol"));
    TRY(session.look({.max_wait = 0ms}));  // The answer needs an earlier screen to tell what has changed.
    TRY(control.hold_updates(expiry, session.cancel()));
    return Reply{hold ? fmt::format("updates are held for up to {:g} s", seconds(expiry)) : "", {{"held", hold}}};
  });
}

const RegisterVerb updates_verb([] {
  return Verb{
      .name = "updates",
      .family = Family::app,
      .summary = "Pause the app's live updates, so that rows stay put",
      .details = "The app has to offer this: tapsight help app-protocol.",
      .examples = {"updates hold --expire 30s"},
      .options = answer_options(),
      .subverbs = {{.name = "hold",
                    .summary = "Keep updates waiting",
                    .options = {time_option("--expire", "A hold ends by itself after this long ({})", 120s, 1h)},
                    .traits = {Trait::sends_input},
                    .plan = plan_updates},
                   {.name = "release", .summary = "Show them", .traits = {Trait::sends_input}, .plan = plan_updates}}};
});

}  // namespace
}  // namespace tapsight
