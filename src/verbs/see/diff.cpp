#include "dumps/dump.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

Result<Work> plan_diff(Arguments& arguments) {
  return [max_wait = read_answer_options(arguments).max_wait](Session& session) -> Result<Reply> {
    View view = TRY(session.look({.max_wait = max_wait}));
    return action_reply(answer_with(session, view, {}), {});
  };
}

Result<Reply> run_diff(Arguments& arguments, Host& host) {
  if (arguments.words.empty()) {
    return host.on_device(arguments);
  }
  TRY(arguments.refuse({"--settle-timeout"}, "to dump files"));
  if (arguments.words.size() != 2) {
    return arguments.misuse("diff takes two dump files, or none");
  }
  Identities identities;
  Screen before = TRY(read_screen(arguments.words[0], identities));
  identities.assign_refs(before, {});
  Screen now = TRY(read_screen(arguments.words[1], identities));
  identities.assign_refs(now, {});
  const Difference difference = describe_change(make_shown(before), now);
  return Reply{difference.text, {{"changed", difference.changed}, {"outline", difference.text}}};
}

const RegisterVerb diff_verb([] {
  return Verb{.name = "diff",
              .family = Family::see,
              .words = {{"[FILE FILE]"}},
              .summary = "Print what changed since the last answer, or between two dumps",
              .examples = {"diff before.xml after.xml"},
              .options = {settle_option()},
              .traits = {Trait::reads_step_output},
              .plan = plan_diff,
              .run_in_client = run_diff};
});

}  // namespace
}  // namespace tapsight
