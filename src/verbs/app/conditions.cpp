#include "base/text.hpp"
#include "engine/conditions/changes.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

Result<Reply> print_conditions(Session& session) {
  StateControl& device = *TRY(adjustable(session));
  const std::set<Condition> changed = TRY(changed_conditions(session));
  Reply reply{.data = {{"conditions", Json::object()}, {"toReset", Json::array()}}};
  for (size_t i = 0; i < k_condition_names.size(); ++i) {
    const auto condition = static_cast<Condition>(i);
    const Result<ConditionState> state = device.read_condition(condition, "", session.cancel());
    if (!state && state.error().code == Code::unsupported) {
      continue;
    }
    const std::string name = condition_name(condition);
    const std::string value = TRY(state).value;
    reply.data["conditions"][name] = value;
    append_line(reply.text, fmt::format("{}={}{}", name, escape(value), changed.contains(condition) ? " (set)" : ""));
    if (changed.contains(condition)) {
      reply.data["toReset"].push_back(name);
    }
  }
  return reply;
}

Result<Reply> reset_conditions(Session& session) {
  TRY(adjustable(session));
  std::vector<std::string> names;
  std::ranges::transform(TRY(undo_conditions(session, Lifetime::until_reset)), std::back_inserter(names),
                         condition_name);
  return Reply{names.empty() ? "nothing was set" : "put back " + join(names, ", "), {{"reset", names}}};
}

Result<Reply> set_conditions(Session& session, const Conditions& wanted) {
  Reply reply;
  bool needs_restart = false;
  for (const auto& [condition, state] : TRY(change_conditions(session, wanted, Lifetime::until_reset))) {
    reply.text += fmt::format("{}{}={}", reply.text.empty() ? "" : " ", condition_name(condition), escape(state.value));
    reply.data["conditions"][condition_name(condition)] = state.value;
    needs_restart = needs_restart || state.needs_restart;
  }
  reply.text += needs_restart ? "\nan app sees that only when it starts: tapsight app restart APP" : "";
  return reply;
}

Result<Work> plan_conditions(Arguments& arguments) {
  const Conditions wanted = TRY(parse_conditions(std::exchange(arguments.words, {})));
  if (arguments.has("--reset")) {
    return wanted.empty() ? action(arguments, reset_conditions) : arguments.misuse("--reset takes no conditions");
  }
  if (wanted.empty()) {
    return print_conditions;
  }
  return action(arguments, [wanted](Session& session) { return set_conditions(session, wanted); });
}

const RegisterVerb conditions_verb([] {
  return Verb{.name = "conditions",
              .family = Family::app,
              .help_order = 3,
              .words = {{"[KEY=VALUE...]"}},
              .summary = "Try dark mode, large text and more",
              .details =
                  "appearance=dark|light  font-scale=1.5  locale=ar-EG  timezone=Asia/Tokyo  location=35.68,139.77\n"
                  "size=820x1180  network=online|slow|offline  animations=on|off\n"
                  "Each is read back. Alone, it prints them. They last until --reset, or until the daemon stops.",
              .examples = {"conditions appearance=dark font-scale=1.5", "conditions --reset"},
              .options = joined({{{"--reset", "", "Put back what the device had"}}, answer_options()}),
              .traits = {Trait::recorded, Trait::read_only_without_words, Trait::starts_device, Trait::persists},
              .plan = plan_conditions};
});

}  // namespace
}  // namespace tapsight
