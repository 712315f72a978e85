#include "verbs/common/acting.hpp"

#include "verbs/common/targets.hpp"

namespace tapsight {

Option settle_option() {
  return time_option("--settle-timeout", "Wait at most this long for the screen to be idle ({})", k_settle_timeout);
}

Option quiet_option() {
  return omitted_from_history({"--quiet", "", "Do not print what changed"});
}

Option strip_option() {
  return omitted_from_history({"--strip", "", "Save one picture of several frames of the transition"});
}

Options waiting_options() {
  return {{"--no-wait", "", "Do not wait for the screen to be idle"}, settle_option()};
}

Options answer_options() {
  return joined({{quiet_option(), strip_option()}, waiting_options()});
}

AnswerOptions read_answer_options(const Arguments& arguments) {
  return {!arguments.has("--no-wait"), arguments.has("--quiet"),
          arguments.given_time("--settle-timeout").value_or(k_settle_timeout), true, arguments.is_flow_step};
}

Options aiming_options() {
  return joined({{time_option("--wait-timeout", "Wait this long for the target to be ready ({})")},
                 target_options(),
                 answer_options()});
}

Reply action_reply(const Answer& answer, const AnswerOptions& options, const std::string& first_line, Json data) {
  const std::string text = first_line.empty() || options.quiet ? answer.text : first_line + "\n" + answer.text;
  data.update({{"changed", answer.changed}, {"settled", answer.settled}, {"outline", text}});
  if (!answer.settled && !answer.caveats.empty()) {
    data["unsettled"] = split(answer.caveats, '\n')[1];
  }
  if (answer.server_error != 0) {
    data["httpStatus"] = answer.server_error;
  }
  return {text, std::move(data)};
}

Result<Work> action(const Arguments& arguments, std::function<Result<Reply>(Session&)> act, Millis default_wait) {
  AnswerOptions options = read_answer_options(arguments);
  options.max_wait = arguments.given_time("--settle-timeout").value_or(default_wait);
  return [act = std::move(act), options](Session& session) -> Result<Reply> {
    Result<Reply> reply = act(session).and_then([&](Reply act_reply) -> Result<Reply> {
      const Answer result = TRY(answer(session, options));
      const CommandEffects& effects = session.effects();
      const auto checkbox = session.record().filled.find(effects.widget);
      if (effects.effect == CommandEffects::Effect::toggled && effects.has_checked_widgets &&
          checkbox != session.record().filled.end()) {
        act_reply.data["toggled"] = checkbox->second;
      }
      return action_reply(result, options, act_reply.text, std::move(act_reply.data));
    });
    if (!reply && reply.error().code == Code::moving && session.sent() == Sent::yes) {
      View view = TRY(session.look({.after_input = true}));
      return with_screen_diff(session, view, Failure(reply.error()));
    }
    return reply;
  };
}

}  // namespace tapsight
