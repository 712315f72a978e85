#include "platforms/android/emulator.hpp"

#include <fcntl.h>
#include <re2/re2.h>

#include "base/os/subprocess.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// Searches the SDK before PATH, whose `emulator` is often the obsolete program in tools/.
Result<Path> find_emulator(const Environment& environment) {
  if (std::optional<Path> found =
          find_program("emulator", sdk_folders(environment, "emulator") + ":" + value_in(environment, "PATH"))) {
    return *std::move(found);
  }
  return fail(Code::no_device, "Android's emulator is not installed",
              "install Android Studio, or set ANDROID_HOME to an SDK that has the emulator");
}

/// Finds `wanted` in `names`. Case and punctuation may differ, since Android Studio shows Pixel_8 as "Pixel 8".
Result<std::string> resolve_emulator_name(const std::vector<std::string>& names, const std::string& wanted) {
  for (const auto found :
       {std::ranges::find(names, wanted), std::ranges::find(names, alphanumerics(wanted), alphanumerics)}) {
    if (found != names.end()) {
      return *found;
    }
  }
  const std::string hint =
      names.empty() ? "create one in Android Studio's Device Manager" : "there are " + join(names, " ");
  if (!wanted.empty()) {
    return fail(Code::no_device, "there is no emulator " + quote(cut(wanted, 80)), hint);
  }
  if (names.size() == 1) {
    return names[0];
  }
  return fail(names.empty() ? Code::no_device : Code::usage, "name the emulator", hint);
}

struct EmulatorStatus {
  std::string serial;  ///< Empty if no device has that name.
  bool booted = false;
  bool some_are_offline = false;  ///< An emulator that has only just started cannot be asked for its name.
};

Result<EmulatorStatus> emulator_status(const AdbServer& server, const std::string& name, const Cancel& cancel) {
  // Android 12 renamed the property that holds the name. `pm` is tried since its service is the last to start.
  constexpr const char* k_script =
      "getprop ro.boot.qemu.avd_name; getprop ro.kernel.qemu.avd_name; "
      "[ \"$(getprop sys.boot_completed)\" = 1 ] && pm list packages android >/dev/null";
  EmulatorStatus status;
  for (const AdbDevice& device : TRY(server.devices())) {
    status.some_are_offline |= device.serial.starts_with("emulator-") && device.state == "offline";
    const Result<ShellOutput> result = Adb(server, device.serial).shell(k_script, {5s, &cancel});
    if (result && std::ranges::count(split(result->out, '\n'), name) > 0) {
      return EmulatorStatus{device.serial, result->status == 0};
    }
  }
  return status;
}

Result<pid_t> start_emulator(const std::string& name, const Environment& environment, const Path& log) {
  std::vector<std::string> arguments = {TRY(find_emulator(environment)), "-avd", name, "-no-boot-anim", "-no-metrics"};
#ifndef __APPLE__
  if (value_in(environment, "DISPLAY").empty() && value_in(environment, "WAYLAND_DISPLAY").empty()) {
    arguments.emplace_back("-no-window");
  }
#endif
  const Fd output = open_file(log, O_WRONLY | O_CREAT | O_TRUNC);
  return spawn({arguments, {-1, output.get(), output.get()}});
}

/// Returns ": " and the log's first error, if any. The last line would not do, since logging continues after errors.
std::string logged_error(const Path& log) {
  const std::string text = read_file(log, size_t{16} << 20U).value_or("");
  std::string line;
  return RE2::PartialMatch(text, R"((?m)^((?:ERROR|FATAL|PANIC).*))", &line)
             ? ": " + escape(cut(normalize_space(line), 200))
             : "";
}

}  // namespace

Result<std::vector<std::string>> emulator_names(const Environment& environment, const Cancel& cancel) {
  const ProcessResult listed =
      TRY(run_process({TRY(find_emulator(environment)), "-list-avds"}, {}, "", after(20s), cancel));
  std::vector<std::string> names = split(listed.out, '\n');
  // Some versions mix their log into the list.
  std::erase_if(names, [](const std::string& line) { return !RE2::FullMatch(line, R"([\w.-]+)"); });
  return names;
}

Result<BootedEmulator> boot_emulator(const std::string& name, const Environment& environment, const Path& log_folder,
                                     Millis max_wait, const Cancel& cancel) {
  const std::string avd = TRY(resolve_emulator_name(TRY(emulator_names(environment, cancel)), name));
  const AdbServer server(environment);
  const Path log = log_folder / fmt::format("emulator-{}.log", avd);
  const Instant deadline = after(max_wait);
  EmulatorStatus status = TRY(emulator_status(server, avd, cancel));
  const pid_t child = status.serial.empty() ? TRY(start_emulator(avd, environment, log)) : 0;
  bool has_exited = child == 0;
  while (!status.booted) {
    if (has_exited && status.serial.empty() && !status.some_are_offline) {
      return fail(Code::device_unavailable, fmt::format("the emulator {} has exited{}", avd, logged_error(log)),
                  "its log is " + display_path(log));
    }
    if (Clock::now() >= deadline) {
      return fail(Code::timeout, fmt::format("the emulator {} has not finished booting", avd),
                  "it is left running; repeat the command to wait longer");
    }
    TRY(cancel.sleep(200ms));
    has_exited = has_exited || wait_for_exit(child, Clock::now());
    status = TRY(emulator_status(server, avd, cancel));
  }
  return BootedEmulator{status.serial, avd};
}

Result<> send_fingerprint(const Adb& adb, int finger, const Cancel& cancel) {
  const ProcessResult result = TRY(run_process({TRY(adb.server().program()), "-L", adb.server().address(), "-s",
                                                adb.serial(), "emu", "finger", "touch", std::to_string(finger)},
                                               {}, "", after(10s), cancel));
  if (result.status != 0 || result.out.find("KO") != std::string::npos) {  // The console's word for a failure.
    return fail(Code::unsupported,
                "the fingerprint was not taken: " + quote(cut(normalize_space(result.out + result.error), 200)),
                "it needs an emulator on this machine; on a phone, use your finger");
  }
  return {};
}

}  // namespace tapsight
