#include <fmt/ranges.h>

#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/table.hpp"
#include "commands/targets.hpp"
#include "engine/checks.hpp"

namespace tapsight {
namespace {

Result<Condition> take_condition(Arguments& arguments) {
  Condition condition{.gone = arguments.has("--gone"), .states = arguments.texts("--state")};
  if (constexpr std::string_view prefix = "state=";
      !arguments.words.empty() && arguments.words[0].starts_with(prefix) && arguments.words[0] != prefix) {
    condition.value_name = arguments.take_word().value_or("").substr(prefix.size());
    TRY(arguments.refuse({"--state"}, "to an app's value; use --value"));
  } else {
    condition.target = TRY(take_target(arguments, false));
  }
  if (condition.gone) {
    TRY(arguments.refuse({"--value", "--state"}, "together with --gone"));
  }
  condition.value = arguments.has("--value") ? std::optional(arguments.text("--value")) : std::nullopt;
  for (const std::string& state : condition.states) {
    if (std::ranges::count(state_names(), state) == 0) {
      return arguments.misuse(fmt::format("{} is not a state ({})", quote(state), fmt::join(state_names(), ", ")));
    }
  }
  return condition;
}

Result<Work> plan_wait(Arguments& arguments) {
  const Condition condition = TRY(take_condition(arguments));
  const Millis timeout = std::max(1ms, TRY(arguments.duration("--timeout", 8s, k_longest_wait)));
  const AnswerOptions options = TRY(read_answer_options(arguments));
  if (arguments.has("--or-pause")) {
    return action(arguments, [condition, timeout](Session& session) -> Result<Reply> {
      const Result<Met> met = await_condition(session, condition, timeout);
      if (!met && met.error().code != Code::timeout) {
        return Failure(met.error());
      }
      return Reply{met ? "ok " + met->line
                       : fmt::format("paused {0:g} s; to wait for that label, write text={0:g}", seconds(timeout))};
    });
  }
  return [condition, timeout, options](Session& session) -> Result<Reply> {
    Met met = TRY(await_condition(session, condition, timeout));
    View view = options.wait ? TRY(session.look({.patience = options.patience})) : std::move(met.view);
    const bool had_baseline = session.baseline() != nullptr;
    Answer answered = answer_with(session, view, options);
    if (!answered.changed && !options.quiet && had_baseline) {
      answered.text = "ok " + met.line + answered.caveats;
    }
    return action_reply(answered, options, "", {{"found", met.line}});
  };
}

Result<Work> plan_assert(Arguments& arguments) {
  const Condition condition = TRY(take_condition(arguments));
  return [condition](Session& session) -> Result<Reply> {
    const Met met = TRY(await_condition(session, condition, 0ms));
    return Reply{"ok " + met.line + unsettled_line(met.view),
                 {{"found", met.line}, {"settled", met.view.unsettled.empty()}}};
  };
}

Options condition_options() {
  Options options = target_options();
  std::erase_if(options, [](const Option& option) { return option.name == "--value"; });
  return joined({{{"--gone", "", "It must not be on screen"},
                  {"--value", "TEXT", "It must have this value or text"},
                  {"--state", "STATE", "It must be on, off, checked, selected, enabled, disabled, focused, ...", true}},
                 options});
}

}  // namespace

std::vector<Command> check_commands() {
  constexpr std::string_view details =
      "Only what can be seen counts: something that is scrolled away or covered does not.\nThe TARGET state=NAME is "
      "one of the values that tapsight state prints.";
  return {
      {.name = "wait",
       .synopsis = "TARGET",
       .summary = "Wait until something is on screen, gone, or has a value",
       .details = details,
       .options = joined({condition_options(),
                          {{"--timeout", "TIME", "Give up after this long (8s)"}, unlisted("--or-pause")},
                          answer_options()}),
       .plan = plan_wait},
      {.name = "assert",
       .synopsis = "TARGET",
       .summary = "Check the same now, and exit 1 if it is not so",
       .details = details,
       .options = condition_options(),
       .plan = plan_assert},
  };
}

}  // namespace tapsight
