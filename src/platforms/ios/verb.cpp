
#include "base/text.hpp"
#include "platforms/ios/ios.hpp"
#include "platforms/ios/verb_setup.hpp"
#include "platforms/registry.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/outputs.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_keys = 1000;
constexpr size_t k_max_push_bytes = 4096;

Result<int> parse_key(const Arguments& arguments, const std::string& word) {
  static const std::map<std::string, int> named = {
      {"enter", 40}, {"escape", 41}, {"backspace", 42}, {"tab", 43},    {"space", 44},   {"right", 79}, {"left", 80},
      {"down", 81},  {"up", 82},     {"ctrl", 224},     {"shift", 225}, {"option", 226}, {"cmd", 227}};
  if (const std::optional<double> code = parse_number(word); code && *code == rounded(*code) % 256 && *code >= 0) {
    return rounded(*code);
  }
  if (word.size() == 1 && word[0] >= 'a' && word[0] <= 'z') {
    return chords_for_text(word)->at(0).key;
  }
  return named.contains(word)
             ? Result<int>(named.at(word))
             : arguments.misuse(quote(cut(word, 40)) + " is not a key's name, or a code from 0 to 255");
}

/// Collects the keys that `options` give, and then those of the positional words.
Result<std::vector<int>> take_keys(Arguments& arguments, std::initializer_list<const char*> options) {
  std::vector<std::string> words;
  for (const char* option : options) {
    std::ranges::copy(arguments.texts(option), std::back_inserter(words));
  }
  std::ranges::move(std::exchange(arguments.words, {}), std::back_inserter(words));
  std::vector<int> keys;
  for (std::string& word : words) {
    std::ranges::replace(word, '+', ',');
    for (const std::string& name : split(word, ',')) {
      keys.push_back(TRY(parse_key(arguments, normalize_space(name))));
    }
  }
  if (keys.empty() || keys.size() > k_max_keys) {
    return arguments.misuse(fmt::format("give 1 to {} keys", k_max_keys));
  }
  return keys;
}

Result<std::vector<Chord>> take_chords(Arguments& arguments) {
  const std::string_view verb = arguments.verb->name;
  const Millis hold = arguments.time("--duration");
  const Millis pause = arguments.time("--delay");
  std::vector<int> keys = TRY(take_keys(arguments, {"--keycodes", "--modifiers", "--key"}));
  if (verb == "key-sequence") {
    std::vector<Chord> chords;
    std::ranges::transform(keys, std::back_inserter(chords), [&](int key) { return Chord{{}, key, hold, pause}; });
    return chords;
  }
  if ((keys.size() == 1) != (verb == "key")) {
    return arguments.misuse(verb == "key" ? "key takes one key; see key-combo and key-sequence"
                                          : "key-combo needs modifiers and a key, such as cmd+a");
  }
  return std::vector{Chord{{keys.begin(), keys.end() - 1}, keys.back(), hold}};
}

Result<IosControls*> ios_controls(Session& session) {
  return ability<IosControls>(session.device(), "take iOS's commands", "name one that can: tapsight devices");
}

Result<Work> ios_action(const Arguments& arguments, std::function<Result<>(IosControls&, const Cancel&)> send) {
  return action(arguments, [send = std::move(send)](Session& session) -> Result<Reply> {
    IosControls& ios = *TRY(ios_controls(session));
    TRY(session.send([&] { return send(ios, session.cancel()); }));
    return Reply{};
  });
}

Result<Work> plan_ios_button(Arguments& arguments) {
  const auto button = static_cast<IosButton>(
      TRY(arguments.require_choice("a NAME", {"apple-pay", "home", "lock", "side-button", "siri"})));
  return ios_action(arguments, [button, hold = arguments.time("--duration")](IosControls& ios, const Cancel& cancel) {
    return ios.hold_button(button, hold, cancel);
  });
}

Result<Work> plan_ios_info(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    return TRY(ios_controls(session))->details(session.cancel()).map(details_reply);
  };
}

Result<Work> plan_ios_keys(Arguments& arguments) {
  return ios_action(arguments, [chords = TRY(take_chords(arguments))](IosControls& ios, const Cancel& cancel) {
    return ios.press_chords(chords, cancel);
  });
}

Result<Work> simulator_action(const Arguments& arguments,
                              std::function<Result<>(SimulatorControls&, const Cancel&)> act) {
  return action(arguments, [act = std::move(act)](Session& session) -> Result<Reply> {
    SimulatorControls& simulator =
        *TRY(ability<SimulatorControls>(session.device(), "do that", "it needs a simulator"));
    return session.send([&] { return act(simulator, session.cancel()); }).map([] { return Reply{}; });
  });
}

Result<Work> plan_push(Arguments& arguments) {
  const std::string app = TRY(arguments.require_word("an APP"));
  const std::string message = TRY(arguments.require_word("a TEXT"));
  const std::string payload = message.starts_with('{') ? message : json_line({{"aps", {{"alert", message}}}});
  if (payload.size() > k_max_push_bytes || !member(parse_json(payload), "aps").is_object()) {
    return arguments.misuse(R"(a payload is JSON of up to 4096 bytes, with an "aps" object)");
  }
  return simulator_action(arguments, [app, payload](SimulatorControls& simulator, const Cancel& cancel) {
    return simulator.push_notification(app, payload, cancel);
  });
}

Result<Work> plan_keychain_reset(Arguments& arguments) {
  return simulator_action(arguments, &SimulatorControls::reset_keychain);
}

Result<Work> plan_biometrics(Arguments& arguments) {
  const auto event =
      static_cast<Biometrics>(TRY(arguments.require_choice("an EVENT", {"enroll", "unenroll", "match", "fail"})));
  return simulator_action(arguments, [event](SimulatorControls& simulator, const Cancel& cancel) {
    return simulator.use_biometrics(event, cancel);
  });
}

std::vector<Verb> ios_input_subverbs() {
  const auto hold = [](Millis default_time) {
    return time_option("--duration", "How long a key or a button stays down", default_time, k_max_gesture_time);
  };
  const std::vector<Trait> input = {Trait::sends_input};
  return {{.name = "info", .summary = "The device's model, system and driver", .plan = plan_ios_info},
          {.name = "push",
           .words = {{"APP"}, {"TEXT"}},
           .summary = "Send a simulator a notification: its text, or a whole JSON payload",
           .traits = input,
           .plan = plan_push},
          {.name = "biometrics",
           .words = {{"EVENT"}},
           .summary = "A simulator's Face ID or Touch ID: enroll, unenroll, match or fail",
           .traits = input,
           .plan = plan_biometrics},
          {.name = "reset-keychain",
           .summary = "Empty a simulator's keychain, for all apps",
           .traits = input,
           .plan = plan_keychain_reset},
          {.name = "button",
           .words = {{"NAME"}},
           .summary = "side-button, siri, apple-pay, home or lock",
           .options = {hold(60ms)},
           .traits = input,
           .plan = plan_ios_button},
          {.name = "key",
           .words = {{"KEY"}},
           .summary = "A USB code (40), a letter, or a name: enter, tab, cmd, shift...",
           .options = {hold(k_key_time)},
           .traits = input,
           .plan = plan_ios_keys},
          {.name = "key-combo",
           .words = {{"KEY+KEY"}},
           .summary = "Hold the first keys, and press the last",
           .options = {hold(k_key_time),
                       {"--modifiers", "KEYS", "The first keys, with commas"},
                       {"--key", "KEY", "The last key"}},
           .traits = input,
           .plan = plan_ios_keys},
          {.name = "key-sequence",
           .words = {{"KEY..."}},
           .summary = "Press one key after another",
           .options = {hold(k_key_time),
                       time_option("--delay", "Between the keys ({})", 100ms, k_max_gesture_time),
                       {"--keycodes", "KEYS", "The keys, with commas"}},
           .traits = input,
           .plan = plan_ios_keys}};
}

const RegisterVerb ios_verb([] {
  std::vector<Verb> subverbs = ios_setup_subverbs();
  std::ranges::move(ios_input_subverbs(), std::back_inserter(subverbs));
  return Verb{
      .name = "ios",
      .summary = "iOS only: setup, boot, info, button, key, key-combo, push, biometrics and more",
      .details =
          "A simulator needs Xcode, and once: tapsight ios setup. For an iPhone, run WebDriverAgent on "
          "it,\nforward its port, and set TAPSIGHT_WDA_URL=http://127.0.0.1:8100. Its id is wda. It gives no logs.",
      .examples = {"ios setup", "ios boot 'iPhone 17'", "ios key-combo cmd+a"},
      .options = answer_options(),
      .subverbs = std::move(subverbs)};
});

}  // namespace
}  // namespace tapsight
