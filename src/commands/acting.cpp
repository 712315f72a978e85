#include "commands/acting.hpp"

#include "commands/targets.hpp"

namespace tapsight {

Options answer_options() {
  return {{"--no-wait", "", "Do not wait for the screen to come to rest"},
          {"--quiet", "", "Do not print what changed"},
          {"--settle-timeout", "TIME", "Give up on stillness after this long (5s)"}};
}

Result<AnswerOptions> read_answer_options(const Arguments& arguments) {
  return AnswerOptions{!arguments.has("--no-wait"), arguments.has("--quiet"),
                       TRY(arguments.duration("--settle-timeout", k_settle_time, k_longest_wait))};
}

Options aiming_options() {
  return joined({{{"--wait-timeout", "TIME", "Wait this long for the target to be ready (0s)"}}, target_options()});
}

Result<Millis> read_target_wait(const Arguments& arguments) {
  return arguments.duration("--wait-timeout", 0ms, k_longest_wait);
}

Reply action_reply(const Answer& answer, const AnswerOptions& options, const std::string& lead, Json data) {
  const std::string text = lead.empty() || options.quiet ? answer.text : lead + "\n" + answer.text;
  data.update({{"changed", answer.changed}, {"settled", answer.settled}, {"outline", text}});
  return {text, std::move(data)};
}

Result<Work> action(const Arguments& arguments, std::function<Result<Reply>(Session&)> act) {
  const AnswerOptions options = TRY(read_answer_options(arguments));
  return [act = std::move(act), options](Session& session) -> Result<Reply> {
    Reply own = TRY(act(session));
    return action_reply(TRY(answer(session, options)), options, own.text, std::move(own.data));
  };
}

}  // namespace tapsight
