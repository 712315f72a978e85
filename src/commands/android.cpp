#include <fmt/ranges.h>

#include "backends/android/android_device.hpp"
#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/outputs.hpp"
#include "commands/table.hpp"
#include "engine/answer.hpp"

namespace tapsight {
namespace {

Result<AndroidControls*> android_controls(Session& session) {
  return ability<AndroidControls>(session.device(), "take Android's commands", "name one that can: tapsight devices");
}

Result<Work> plan_key_code(Arguments& arguments) {
  const std::optional<double> code = parse_number(arguments.take_word().value_or(""));
  if (!code || *code < 1 || *code > 999 || *code != std::floor(*code)) {
    return arguments.misuse("android key needs a KeyEvent's code, such as 66");
  }
  return action(arguments, [code = rounded(*code)](Session& session) -> Result<Reply> {
    AndroidControls& android = *TRY(android_controls(session));
    return session.send([&] { return android.press_code(code, session.cancel()); }).map([] { return Reply{}; });
  });
}

Result<Reply> do_android_verb(Session& session, const std::string& verb) {
  AndroidControls& android = *TRY(android_controls(session));
  if (verb == "info") {
    return android.details().map(details_reply);
  }
  if (verb == "locked") {
    const bool locked = details_reply(TRY(android.details())).data["screen"] != "unlocked";
    return Reply{locked ? "locked" : "unlocked", {{"locked", locked}}};
  }
  if (verb == "unlock") {
    TRY(android.unlock(session.cancel()));
    return Reply{TRY(answer(session, {})).text};
  }
  if (verb == "stop") {
    const bool ran = TRY(android.stop_agent());
    return Reply{ran ? "the agent has quit, and other tools can use UiAutomation" : "no agent was running",
                 {{"stopped", ran}}};
  }
  TRY(verb == "init" ? android.start_agent(session.cancel()) : Result<>());
  const Instant asked = Clock::now();
  if (!TRY(android.agent_runs(session.cancel()))) {
    return fail(Code::device_unavailable, "the agent is not running",
                "any command starts it, as does: tapsight android init");
  }
  const auto time = std::chrono::ceil<Millis>(Clock::now() - asked).count();
  return Reply{fmt::format("the agent answers in {} ms", time), {{"milliseconds", time}}};
}

Result<Work> plan_android(Arguments& arguments) {
  const std::vector<std::string> verbs = {"init", "ping", "stop", "info", "locked", "unlock", "key"};
  const std::string& verb = verbs[TRY(arguments.need_choice("a VERB", verbs))];
  return verb == "key" ? plan_key_code(arguments) : [verb](Session& session) { return do_android_verb(session, verb); };
}

}  // namespace

std::vector<Command> android_commands() {
  return {
      {.name = "android",
       .synopsis = "VERB",
       .summary = "Android only: init, ping, stop, info, locked, unlock, key",
       .details =
           "Nothing needs installing: the first command pushes a small agent and runs it as the shell.\n"
           "  init    Start the agent now, or say why it cannot run\n"
           "  ping    Check that it answers\n"
           "  stop    End it, so that Appium, Espresso or uiautomator can connect. It also ends after 60 s idle\n"
           "  info    The device's model, version, size and lock state\n"
           "  locked  Say whether the screen is locked\n"
           "  unlock  Wake the screen, and dismiss a lock screen that asks for nothing\n"
           "  key CODE  Press a key by its KeyEvent code",
       .plan = plan_android,
       .answers = [](const Arguments& arguments) { return arguments.verb() == "key" || arguments.verb() == "unlock"; },
       .acts = true}};
}

}  // namespace tapsight
