#include "platforms/android/system.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Runs the commands in one round trip, and returns each command's output as one line.
Result<std::vector<std::string>> run_commands(const Adb& adb, const std::vector<std::string>& commands) {
  std::string script = "set -f; ";
  for (const std::string& command : commands) {
    script += fmt::format("echo $({} 2>/dev/null); ", command);
  }
  std::vector<std::string> lines = split(TRY(adb.shell(script)).out, '\n');
  lines.resize(commands.size());
  return lines;
}

}  // namespace

std::string last_match(std::string_view text, const RE2& pattern) {
  re2::StringPiece rest(text.data(), text.size());
  std::string found;
  while (RE2::FindAndConsume(&rest, pattern, &found)) {
  }
  return found;
}

Result<BootInfo> read_boot_info(const Adb& adb) {
  const std::vector<std::string> output =
      TRY(run_commands(adb, {"getprop ro.build.version.sdk", "getprop sys.boot_completed",
                             "cat /proc/sys/kernel/random/boot_id", "date +%s.%N",
                             // Android 12 renamed the property that holds an emulator's name.
                             "getprop ro.boot.qemu.avd_name", "getprop ro.kernel.qemu.avd_name"}));
  // An old `date` has no %N.
  const double time = parse_number(output[3]).value_or(parse_number(split(output[3], '.')[0]).value_or(0));
  return BootInfo{rounded(parse_number(output[0]).value_or(0)), output[1] == "1", output[2], time,
                  output[4].empty() ? output[5] : output[4]};
}

Result<LockState> lock_state(const Adb& adb) {
  const std::vector<std::string> output = TRY(run_commands(
      adb, {"dumpsys power | grep mWakefulness=", "dumpsys activity activities | grep mKeyguardShowing="}));
  if (RE2::PartialMatch(output[0], "=(Asleep|Dozing)")) {
    return LockState::asleep;
  }
  return RE2::PartialMatch(output[1], "mKeyguardShowing=true") ? LockState::locked : LockState::unlocked;
}

Result<> wake_and_unlock(const Adb& adb, const Cancel& cancel) {
  TRY(adb.shell("input keyevent 224; wm dismiss-keyguard", {.cancel = &cancel}));
  if (TRY(poll_until(3s, 100ms, cancel,
                     [&]() -> Result<bool> { return TRY(lock_state(adb)) == LockState::unlocked; }))) {
    return {};
  }
  return fail(Code::device_unavailable, "the lock screen asks for a PIN, a pattern or a password",
              "unlock the device by hand");
}

Result<DeviceDetails> device_details(const Adb& adb) {
  // Each command is replaced with its output.
  DeviceDetails details = {{"maker", "getprop ro.product.manufacturer"},    {"model", "getprop ro.product.model"},
                           {"android", "getprop ro.build.version.release"}, {"api", "getprop ro.build.version.sdk"},
                           {"abi", "getprop ro.product.cpu.abi"},           {"pixels", "wm size | sed -n '$s/.*: //p'"},
                           {"dpi", "wm density | sed -n '$s/.*: //p'"}};
  std::vector<std::string> commands;
  std::ranges::transform(details, std::back_inserter(commands), [](const auto& row) { return row.second; });
  const std::vector<std::string> output = TRY(run_commands(adb, commands));
  for (size_t i = 0; i < details.size(); ++i) {
    details[i].second = output[i];
  }
  constexpr std::array k_lock_names{"unlocked", "locked", "off"};
  details.emplace_back("screen", k_lock_names.at(static_cast<size_t>(TRY(lock_state(adb)))));
  return details;
}

Result<RunningApp> focused_app(const Adb& adb, int api_level) {
  const std::string output = TRY(adb.shell(fmt::format("dumpsys window {} | grep -E 'mCurrentFocus|mFocusedApp'",
                                                       api_level >= 29 ? "displays" : "windows")))
                                 .out;
  RunningApp app{.state = "running"};
  if (std::string problem;
      RE2::PartialMatch(output, R"(Application (Not Responding|Error): ([\w.]+))", &problem, &app.id)) {
    app.state = problem == "Error" ? "crashed" : "not responding";
  } else if (!RE2::PartialMatch(output, R"(mCurrentFocus=.* ([\w.]+)/)", &app.id)) {
    RE2::PartialMatch(output, R"(mFocusedApp=.* ([\w.]+)/)", &app.id);
    app.state = RE2::PartialMatch(output, "mCurrentFocus=Window") ? "running" : "loading";
  }
  return app;
}

Result<std::vector<int>> processes_of(const Adb& adb, const std::string& package) {
  std::vector<int> processes;
  for (const std::string& word : split(normalize_space(TRY(adb.shell("pidof " + shell_quote(package))).out), ' ')) {
    if (const std::optional<double> id = parse_number(word)) {
      processes.push_back(rounded(*id));
    }
  }
  return processes;
}

Result<Json> rotation_settings(const Adb& adb) {
  const std::vector<std::string> output =
      TRY(run_commands(adb, {"settings get system accelerometer_rotation", "settings get system user_rotation"}));
  return Json{{"automatic", parse_number(output[0]).value_or(0)}, {"turns", parse_number(output[1]).value_or(0)}};
}

Result<> restore_rotation_settings(const Adb& adb, const Json& settings) {
  TRY(adb.shell(fmt::format("settings put system user_rotation {}; settings put system accelerometer_rotation {}",
                            rounded(number_at(settings, "turns")), rounded(number_at(settings, "automatic")))));
  return {};
}

Result<> lock_rotation(const Adb& adb, int api_level, int turns) {
  const char* command = "settings put system accelerometer_rotation 0; settings put system user_rotation";
  if (api_level >= 29) {
    command = api_level >= 31 ? "wm user-rotation lock" : "wm set-user-rotation lock";
  }
  const ShellOutput output = TRY(adb.shell(fmt::format("{} {}", command, turns)));
  return output.status == 0
             ? Result<>()
             : fail(Code::unsupported, "the device would not turn: " + output.summary(), "turn it by hand");
}

}  // namespace tapsight
