#include "base/text.hpp"
#include "platforms/android/android_device.hpp"
#include "platforms/android/emulator.hpp"
#include "platforms/registry.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/outputs.hpp"

namespace tapsight {
namespace {

Result<AndroidControls*> android_controls(Session& session) {
  return ability<AndroidControls>(session.device(), "take Android's commands", "name one that can: tapsight devices");
}

Result<Work> android_action(const Arguments& arguments, std::function<Result<>(AndroidControls&, const Cancel&)> send) {
  return action(arguments, [send = std::move(send)](Session& session) -> Result<Reply> {
    AndroidControls& android = *TRY(android_controls(session));
    TRY(session.send([&] { return send(android, session.cancel()); }));
    return Reply{};
  });
}

Result<Work> plan_key_code(Arguments& arguments) {
  const std::optional<double> code = parse_number(arguments.take_word().value_or(""));
  if (!code || *code < 1 || *code > 999 || *code != std::floor(*code)) {
    return arguments.misuse("android key needs a KeyEvent's code, such as 66");
  }
  return android_action(arguments, [code = rounded(*code)](AndroidControls& android, const Cancel& cancel) {
    return android.press_code(code, cancel);
  });
}

Result<Work> plan_fingerprint(Arguments& arguments) {
  const std::optional<double> finger = parse_number(arguments.take_word().value_or("1"));
  if (!finger || *finger < 0 || *finger > 9999 || *finger != std::floor(*finger)) {
    return arguments.misuse("a finger's id is a whole number, such as 1");
  }
  return android_action(arguments, [finger = rounded(*finger)](AndroidControls& android, const Cancel& cancel) {
    return android.touch_fingerprint(finger, cancel);
  });
}

/// The plan of a sub-verb that takes no words.
template <Result<Reply> (*Run)(Session&, AndroidControls&)>
Result<Work> plan_android(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> { return Run(session, *TRY(android_controls(session))); };
}

Result<Reply> ping_agent(Session& session, AndroidControls& android) {
  const Instant start = Clock::now();
  if (!TRY(android.is_agent_running(session.cancel()))) {
    return fail(Code::device_unavailable, "the agent is not running",
                "any command starts it, as does: tapsight android init");
  }
  const auto time = std::chrono::ceil<Millis>(Clock::now() - start).count();
  return Reply{fmt::format("the agent answers in {} ms", time), {{"milliseconds", time}}};
}

Result<Reply> start_agent(Session& session, AndroidControls& android) {
  TRY(android.start_agent(session.cancel()));
  return ping_agent(session, android);
}

/// Up to Android 12 only input that reaches a window is refused, so the key is really sent. KEYCODE_UNKNOWN does
/// nothing.
Result<Reply> try_input(Session& session, AndroidControls& android) {
  constexpr int k_unknown_key_code = 0;
  TRY(android.press_code(k_unknown_key_code, session.cancel()));
  return Reply{"the device takes input"};
}

Result<Reply> stop_agent(Session& /*session*/, AndroidControls& android) {
  const bool ran = TRY(android.stop_agent());
  return Reply{ran ? "the agent has quit, and other tools can use UiAutomation" : "no agent was running",
               {{"stopped", ran}}};
}

Result<Reply> print_info(Session& /*session*/, AndroidControls& android) {
  return android.details().map(details_reply);
}

Result<Reply> print_locked(Session& /*session*/, AndroidControls& android) {
  const bool locked = TRY(android.is_locked());
  return Reply{locked ? "locked" : "unlocked", {{"locked", locked}}};
}

Result<Reply> unlock_screen(Session& session, AndroidControls& android) {
  TRY(android.unlock(session.cancel()));
  return Reply{TRY(answer(session, {})).text};
}

Result<Reply> run_android_boot(Arguments& arguments, Host& host) {
  const std::string name = arguments.take_word().value_or("");
  TRY(arguments.expect_no_words());
  const BootedEmulator emulator = TRY(
      boot_emulator(name, device_environment(), TRY(host.state_folder()), arguments.time("--timeout"), host.cancel()));
  return Reply{fmt::format("{} is ready: {}", emulator.serial, emulator.name), {{"deviceId", emulator.serial}}};
}

const RegisterVerb android_verb([] {
  return Verb{
      .name = "android",
      .summary = "Android only: boot, init, ping, try-input, stop, info, locked, unlock, key, fingerprint",
      .details = "Nothing needs installing: the first command pushes a small agent and runs it as the shell.",
      .examples = {"android boot 'Pixel 8'", "android key 66"},
      .subverbs = {
          {.name = "boot",
           .words = {{"[NAME]"}},
           .summary = "Start an emulator, and wait until it is ready",
           .options = {time_option("--timeout", "How long to wait for it ({})", 180s)},
           .run_in_client = run_android_boot},
          {.name = "init",
           .summary = "Start the agent now, or say why it cannot run",
           .plan = plan_android<start_agent>},
          {.name = "ping", .summary = "Check that the agent answers", .plan = plan_android<ping_agent>},
          {.name = "try-input",
           .summary = "Check that the device takes input, with a key that does nothing",
           .plan = plan_android<try_input>},
          {.name = "stop",
           .summary =
               "End the agent, so that Appium, Espresso or uiautomator can connect. It also ends after 60 s idle",
           .plan = plan_android<stop_agent>},
          {.name = "info",
           .summary = "The device's model, version, size and lock state",
           .plan = plan_android<print_info>},
          {.name = "locked", .summary = "Say whether the screen is locked", .plan = plan_android<print_locked>},
          {.name = "unlock",
           .summary = "Wake the screen, and dismiss a lock screen that asks for nothing",
           .traits = {Trait::sends_input},
           .plan = plan_android<unlock_screen>},
          {.name = "fingerprint",
           .words = {{"[ID]"}},
           .summary = "Touch an emulator's sensor with finger 1, or another. One that is not enrolled fails",
           .traits = {Trait::sends_input},
           .plan = plan_fingerprint},
          {.name = "key",
           .words = {{"CODE"}},
           .summary = "Press a key by its KeyEvent code",
           .traits = {Trait::sends_input},
           .plan = plan_key_code}}};
});

}  // namespace
}  // namespace tapsight
