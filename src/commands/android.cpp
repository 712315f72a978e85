#include <fmt/ranges.h>

#include "backends/android/android_device.hpp"
#include "base/text.hpp"
#include "commands/outputs.hpp"
#include "commands/table.hpp"
#include "engine/answer.hpp"

namespace tapsight {
namespace {

Result<Reply> do_android_verb(Session& session, const std::string& verb) {
  AndroidControls& android = *TRY(
      ability<AndroidControls>(session.device(), "take Android's commands", "name one that can: tapsight devices"));
  if (verb == "info") {
    return android.details().map(details_reply);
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
  const std::vector<std::string> verbs = {"init", "ping", "stop", "info", "unlock"};
  return [verb = verbs[TRY(arguments.need_choice("a VERB", verbs))]](Session& session) {
    return do_android_verb(session, verb);
  };
}

}  // namespace

std::vector<Command> android_commands() {
  return {{.name = "android",
           .synopsis = "VERB",
           .summary = "Android only: init, ping, stop, info, unlock",
           .details =
               "Nothing needs installing: the first command pushes a small agent and runs it as the shell.\n"
               "  init    Start the agent now, or say why it cannot run\n"
               "  ping    Check that it answers\n"
               "  stop    End it, so that Appium, Espresso or uiautomator can connect. It also ends after 60 s idle\n"
               "  info    The device's model, version, size and lock state\n"
               "  unlock  Wake the screen, and dismiss a lock screen that asks for nothing",
           .plan = plan_android}};
}

}  // namespace tapsight
