#include <fmt/ranges.h>

#include "backends/catalog.hpp"
#include "backends/ios/ios.hpp"
#include "backends/ios/simctl.hpp"
#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/outputs.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_keys = 1000;

const std::vector<std::string>& ios_verbs() {
  static const std::vector<std::string> verbs = {"key",  "key-combo", "key-sequence", "button",
                                                 "info", "boot",      "reboot"};
  return verbs;
}

Result<int> key_usage(const Arguments& arguments, const std::string& word) {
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

/// From the options, as sim-use takes them, and then from the words.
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
      keys.push_back(TRY(key_usage(arguments, squash(name))));
    }
  }
  if (keys.empty() || keys.size() > k_most_keys) {
    return arguments.misuse(fmt::format("give 1 to {} keys", k_most_keys));
  }
  return keys;
}

Result<std::vector<Chord>> take_chords(Arguments& arguments, const std::string& verb) {
  TRY(verb == "key-combo" ? Result<>() : arguments.refuse({"--modifiers", "--key"}, "to " + verb));
  TRY(verb == "key-sequence" ? Result<>() : arguments.refuse({"--keycodes", "--delay"}, "to " + verb));
  const Millis hold = TRY(arguments.duration("--duration", k_key_time, k_longest_gesture));
  const Millis pause = TRY(arguments.duration("--delay", 100ms, k_longest_gesture));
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

Result<Work> plan_ios(Arguments& arguments) {
  const std::string& verb = ios_verbs()[TRY(arguments.need_choice("a VERB", ios_verbs()))];
  if (verb == "button") {
    TRY(arguments.refuse({"--delay", "--keycodes", "--modifiers", "--key"}, "to button"));
    const auto button = static_cast<IosButton>(
        TRY(arguments.need_choice("a NAME", {"apple-pay", "home", "lock", "side-button", "siri"})));
    const Millis hold = TRY(arguments.duration("--duration", 60ms, k_longest_gesture));
    return action(arguments, [button, hold](Session& session) -> Result<Reply> {
      IosControls& ios = *TRY(ios_controls(session));
      return session.send([&] { return ios.hold_button(button, hold, session.cancel()); }).map([] { return Reply{}; });
    });
  }
  if (!verb.starts_with("key")) {
    return [](Session& session) -> Result<Reply> {
      return TRY(ios_controls(session))->details(session.cancel()).map(details_reply);
    };
  }
  return action(arguments, [chords = TRY(take_chords(arguments, verb))](Session& session) -> Result<Reply> {
    IosControls& ios = *TRY(ios_controls(session));
    TRY(session.send([&] { return ios.press_chords(chords, session.cancel()); }));
    return Reply{};
  });
}

/// Of several with one name, the one that runs, or else the one with the newest system.
Result<SimulatorRow> named_simulator(std::vector<SimulatorRow> rows, const std::string& name) {
  std::stable_partition(rows.begin(), rows.end(), [](const SimulatorRow& row) { return row.state == "Booted"; });
  std::vector<std::string> names;
  for (const SimulatorRow& row : rows) {
    const bool obvious = rows.size() == 1 || (row.state == "Booted" && rows[1].state != "Booted");
    if (row.udid == name || fold(row.name) == fold(name) || (name.empty() && obvious)) {
      return row;
    }
    if (std::ranges::count(names, quote(row.name)) == 0) {
      names.push_back(quote(row.name));
    }
  }
  return fail(name.empty() && !rows.empty() ? Code::usage : Code::no_device,
              name.empty() ? "name the simulator" : "there is no simulator " + quote(cut(name, 80)),
              rows.empty() ? "install one: xcodebuild -downloadPlatform iOS"
                           : fmt::format("there are {}", fmt::join(names, " ")));
}

Result<Reply> boot_simulator(Arguments& arguments, Host& host, bool again) {
  std::string name = arguments.take_word().value_or(arguments.text("--device"));
  TRY(arguments.expect_no_words());
  if (const std::string chosen = name.empty() ? host.chosen_device(arguments).value_or("") : "";
      is_simulator_id(chosen)) {
    name = chosen;
  }
  if (name.starts_with(k_runner_id) && platform_of(name) == Platform::ios) {
    return fail(Code::unsupported, "WebDriverAgent cannot start or restart its device", "name a simulator");
  }
  const Xcode xcode(device_environment());
  const Cancel& signalled = cancel_on_signals();
  const SimulatorRow row = TRY(named_simulator(TRY(xcode.simulators(signalled)), name));
  const Simctl simctl(xcode, row.udid);
  if (again && row.state != "Shutdown") {
    TRY(simctl.run("shutdown", {}, signalled));
  }
  TRY(simctl.boot(signalled));
  if (is_in_use(row.udid, TRY(host.device_folder(row.udid)))) {
    std::ignore = host.run({"app-state", "--device", row.udid});  // A restart that was asked for is no news.
  }
  return Reply{fmt::format("{} is ready: {}, {}", row.udid, escape(row.name), row.system), {{"deviceId", row.udid}}};
}

Result<Reply> run_ios(Arguments& arguments, Host& host) {
  const std::string verb = arguments.words.empty() ? "" : arguments.words[0];
  if (verb == "boot" || verb == "reboot" || verb == "info") {
    TRY(arguments.refuse({"--duration", "--delay", "--keycodes", "--modifiers", "--key"}, "to " + verb));
  }
  if (verb != "boot" && verb != "reboot") {
    return host.on_device(arguments);
  }
  arguments.take_word();
  return boot_simulator(arguments, host, verb == "reboot");
}

}  // namespace

std::vector<Command> ios_commands() {
  return {
      {.name = "ios",
       .synopsis = "VERB",
       .summary = "iOS only: boot, reboot, info, button, key, key-combo, key-sequence",
       .details =
           "  boot [NAME], reboot [NAME]  Start a simulator, and wait until it is ready\n"
           "  info                        Its model, system and driver\n"
           "  button NAME                 side-button, siri, apple-pay, home or lock\n"
           "  key KEY                      A USB code (40), a letter, or a name: enter, tab, cmd, shift...\n"
           "  key-combo cmd+a             Hold the first keys, and press the last\n"
           "  key-sequence KEY...         One after another\n"
           "A simulator needs Xcode and idb_companion: tapsight doctor. For an iPhone, run WebDriverAgent "
           "on it,\nforward its port, and set TAPSIGHT_WDA_URL=http://127.0.0.1:8100. Its id is wda. It gives no logs.",
       .options = joined({{{"--duration", "TIME", "How long a key or a button stays down"},
                           {"--delay", "TIME", "Between the keys of a sequence (100ms)"},
                           {"--keycodes", "KEYS", "A sequence, with commas"},
                           {"--modifiers", "KEYS", "A combination's first keys, with commas"},
                           {"--key", "KEY", "A combination's last key"}},
                          answer_options()}),
       .plan = plan_ios,
       .local = run_ios,
       .answers = [](const Arguments& arguments) { return arguments.verb() != "info"; },
       .acts = true}};
}

}  // namespace tapsight
