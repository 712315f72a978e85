#include "platforms/android/system.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// The output of each command as one line, in one round trip.
Result<std::vector<std::string>> outputs_of(const Adb& adb, const std::vector<std::string>& commands) {
  std::string script = "set -f; ";
  for (const std::string& command : commands) {
    script += fmt::format("echo $({} 2>/dev/null); ", command);
  }
  std::vector<std::string> lines = split(TRY(adb.shell(script)).out, '\n');
  lines.resize(commands.size());
  return lines;
}

}  // namespace

Result<BootFacts> boot_facts(const Adb& adb) {
  const std::vector<std::string> said =
      TRY(outputs_of(adb, {"getprop ro.build.version.sdk", "getprop sys.boot_completed",
                           "cat /proc/sys/kernel/random/boot_id", "date +%s.%N"}));
  // An old `date` has no %N.
  const double time = parse_number(said[3]).value_or(parse_number(split(said[3], '.')[0]).value_or(0));
  return BootFacts{rounded(parse_number(said[0]).value_or(0)), said[1] == "1", said[2], time};
}

Result<LockState> lock_state(const Adb& adb) {
  const std::vector<std::string> said = TRY(
      outputs_of(adb, {"dumpsys power | grep mWakefulness=", "dumpsys activity activities | grep mKeyguardShowing="}));
  return RE2::PartialMatch(said[0], "=(Asleep|Dozing)")        ? LockState::asleep
         : RE2::PartialMatch(said[1], "mKeyguardShowing=true") ? LockState::locked
                                                               : LockState::unlocked;
}

Result<> wake_and_unlock(const Adb& adb, const Cancel& cancel) {
  TRY(adb.shell("input keyevent 224; wm dismiss-keyguard", {.cancel = &cancel}));
  for (const Instant deadline = after(3s); TRY(lock_state(adb)) != LockState::unlocked;) {
    if (passed(deadline) || !cancel.wait_until(after(100ms))) {
      return fail(Code::device_unavailable, "the lock screen asks for a PIN, a pattern or a password",
                  "unlock the device by hand");
    }
  }
  return {};
}

Result<std::vector<std::pair<std::string, std::string>>> device_details(const Adb& adb) {
  static const std::vector<std::pair<std::string, std::string>> questions = {
      {"maker", "getprop ro.product.manufacturer"},    {"model", "getprop ro.product.model"},
      {"android", "getprop ro.build.version.release"}, {"api", "getprop ro.build.version.sdk"},
      {"abi", "getprop ro.product.cpu.abi"},           {"pixels", "wm size | sed -n '$s/.*: //p'"},
      {"dpi", "wm density | sed -n '$s/.*: //p'"}};
  std::vector<std::string> commands;
  std::ranges::transform(questions, std::back_inserter(commands), [](const auto& row) { return row.second; });
  const std::vector<std::string> said = TRY(outputs_of(adb, commands));
  auto details = questions;
  for (size_t i = 0; i < details.size(); ++i) {
    details[i].second = said[i];
  }
  const LockState lock = TRY(lock_state(adb));
  details.emplace_back("screen", lock == LockState::asleep ? "off" : lock == LockState::locked ? "locked" : "unlocked");
  return details;
}

Result<RunningApp> focused_app(const Adb& adb, int api_level) {
  const std::string said = TRY(adb.shell(fmt::format("dumpsys window {} | grep -E 'mCurrentFocus|mFocusedApp'",
                                                     api_level >= 29 ? "displays" : "windows")))
                               .out;
  RunningApp app{.state = "running"};
  if (std::string trouble;
      RE2::PartialMatch(said, R"(Application (Not Responding|Error): ([\w.]+))", &trouble, &app.id)) {
    app.state = trouble == "Error" ? "crashed" : "not responding";
  } else if (!RE2::PartialMatch(said, R"(mCurrentFocus=.* ([\w.]+)/)", &app.id)) {
    RE2::PartialMatch(said, R"(mFocusedApp=.* ([\w.]+)/)", &app.id);
    app.state = RE2::PartialMatch(said, "mCurrentFocus=Window") ? "running" : "loading";
  }
  return app;
}

Result<std::vector<int>> processes_of(const Adb& adb, const std::string& package) {
  std::vector<int> processes;
  for (const std::string& word : split(squash(TRY(adb.shell("pidof " + shell_word(package))).out), ' ')) {
    if (const std::optional<double> id = parse_number(word)) {
      processes.push_back(rounded(*id));
    }
  }
  return processes;
}

Result<Json> rotation_settings(const Adb& adb) {
  const std::vector<std::string> said =
      TRY(outputs_of(adb, {"settings get system accelerometer_rotation", "settings get system user_rotation"}));
  return Json{{"automatic", parse_number(said[0]).value_or(0)}, {"turns", parse_number(said[1]).value_or(0)}};
}

Result<> restore_rotation_settings(const Adb& adb, const Json& settings) {
  TRY(adb.shell(fmt::format("settings put system user_rotation {}; settings put system accelerometer_rotation {}",
                            rounded(number_at(settings, "turns")), rounded(number_at(settings, "automatic")))));
  return {};
}

Result<> lock_rotation(const Adb& adb, int api_level, int turns) {
  const char* command = api_level >= 31 ? "wm user-rotation lock"
                        : api_level >= 29
                            ? "wm set-user-rotation lock"
                            : "settings put system accelerometer_rotation 0; settings put system user_rotation";
  const ShellOutput output = TRY(adb.shell(fmt::format("{} {}", command, turns)));
  return output.status == 0 ? Result<>()
                            : fail(Code::unsupported, "the device would not turn: " + output.said(), "turn it by hand");
}

}  // namespace tapsight
