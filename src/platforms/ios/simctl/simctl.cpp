#include "platforms/ios/simctl/simctl.hpp"

#include <re2/re2.h>

#include "base/json.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr const char* k_select_xcode_hint =
    "install Xcode, then: sudo xcode-select --switch /Applications/Xcode.app && sudo xcodebuild -runFirstLaunch";

}  // namespace

std::string error_output_of(const ProcessResult& finished) {
  const std::string output = normalize_space(finished.error.empty() ? finished.out : finished.error);
  return output.empty() ? fmt::format("exit status {}", finished.status) : quote(cut(output, 400));
}

std::vector<SimulatorRow> parse_simulators(std::string_view json) {
  const Json listing = parse_json(json);
  std::multimap<std::pair<int, int>, SimulatorRow, std::greater<>> by_version;
  for (const auto& runtime : member(listing, "devices").items()) {
    std::pair<int, int> version;
    if (!RE2::PartialMatch(runtime.key(), R"(\.iOS-(\d+)-(\d+))", &version.first, &version.second)) {
      continue;
    }
    for (const Json& device : runtime.value()) {
      if (flag_at(device, "isAvailable")) {
        by_version.emplace(version, SimulatorRow{text_at(device, "udid"), text_at(device, "name"),
                                                 fmt::format("iOS {}.{}", version.first, version.second),
                                                 text_at(device, "state"), text_at(device, "dataPath")});
      }
    }
  }
  std::vector<SimulatorRow> rows;
  std::ranges::transform(by_version, std::back_inserter(rows), [](const auto& entry) { return entry.second; });
  return rows;
}

std::map<pid_t, std::string> parse_running_apps(std::string_view listing) {
  static const RE2 row(R"((\d+)\s+\S+\s+(?:UIKitApplication:([^\[]+).*|com\.apple\.SpringBoard))");
  std::map<pid_t, std::string> apps;
  for (const std::string& line : split(listing, '\n')) {
    pid_t process = 0;
    if (std::string app; RE2::FullMatch(line, row, &process, &app)) {
      apps[process] = app.empty() ? k_springboard : app;
    }
  }
  return apps;
}

Result<Path> Xcode::xcrun() const {
  const std::string configured = value_in(m_environment, "TAPSIGHT_XCRUN");
  if (configured == "off") {
    return fail(Code::no_device, "TAPSIGHT_XCRUN is off", "unset it to use simulators");
  }
  if (std::optional<Path> found =
          find_program(configured.empty() ? "xcrun" : configured, value_in(m_environment, "PATH"))) {
    return *found;
  }
  return fail(Code::no_device, configured.empty() ? "xcrun is not installed" : "TAPSIGHT_XCRUN names no program",
              "simulators need a Mac with Xcode; for an iPhone, see tapsight ios --help");
}

Environment Xcode::tool_environment() const {
  // The pasteboard's commands convert text by the locale.
  return {{"DEVELOPER_DIR", value_in(m_environment, "DEVELOPER_DIR")}, {"LC_ALL", "en_US.UTF-8"}};
}

Result<ProcessResult> Xcode::run(std::vector<std::string> words, const Cancel& cancel, Millis max_wait,
                                 std::string_view input, const Environment& extra_variables) const {
  Environment environment = extra_variables;
  environment.merge(tool_environment());
  const std::string tool = words.size() > 1 && words[0] == "simctl" ? "simctl " + words[1] : "xcrun";
  words.insert(words.begin(), TRY(xcrun()).string());
  return run_process(words, environment, input, after(max_wait), cancel).map_error([&](const Error& error) {
    return error.code != Code::timeout
               ? error
               : Error{Code::device_unavailable, fmt::format("{} did not finish in {:g} s", tool, seconds(max_wait)),
                       "try again, or restart the simulator"};
  });
}

Result<Path> Xcode::developer_folder(const Cancel& cancel) const {
  const ProcessResult found = TRY(run({"--find", "simctl"}, cancel));
  if (std::string folder; found.status == 0 && RE2::FullMatch(found.out, "(.+)/usr/bin/simctl\n", &folder)) {
    return folder;
  }
  return fail(Code::device_unavailable, "no full Xcode is selected: " + error_output_of(found), k_select_xcode_hint);
}

Result<std::vector<SimulatorRow>> Xcode::simulators(const Cancel& cancel) const {
  const ProcessResult listed = TRY(run({"simctl", "list", "-j", "devices"}, cancel));
  if (listed.status != 0) {
    return fail(Code::device_unavailable, "simctl cannot list simulators: " + error_output_of(listed),
                k_select_xcode_hint);
  }
  return parse_simulators(listed.out);
}

Failure Simctl::stale_error(std::string_view what) const {
  return fail(Code::stale_simulator, fmt::format("the simulator {}", what), "tapsight ios boot " + m_udid);
}

Result<ProcessResult> Simctl::attempt(const std::string& verb, std::vector<std::string> rest, const Cancel& cancel,
                                      Millis max_wait, std::string_view input,
                                      const Environment& extra_variables) const {
  rest.insert(rest.begin(), {"simctl", verb, m_udid});
  ProcessResult finished = TRY(m_xcode.run(std::move(rest), cancel, max_wait, input, extra_variables));
  if (finished.status != 0 && RE2::PartialMatch(finished.error, "current state: Shut|is not booted")) {
    return stale_error("is shut down");
  }
  return finished;
}

Result<std::string> Simctl::run(const std::string& verb, std::vector<std::string> rest, const Cancel& cancel,
                                Millis max_wait, std::string_view input) const {
  ProcessResult finished = TRY(attempt(verb, std::move(rest), cancel, max_wait, input));
  if (finished.status != 0) {
    return fail(Code::device_unavailable, fmt::format("simctl {} failed: {}", verb, error_output_of(finished)),
                "tapsight doctor");
  }
  return std::move(finished.out);
}

Result<SimulatorRow> Simctl::row(const Cancel& cancel) const {
  for (SimulatorRow& row : TRY(m_xcode.simulators(cancel))) {
    if (row.udid == m_udid) {
      return std::move(row);
    }
  }
  return fail(Code::no_device, "there is no iOS simulator " + m_udid, "tapsight devices");
}

Result<std::map<pid_t, std::string>> Simctl::running_apps(const Cancel& cancel) const {
  return run("spawn", {"launchctl", "list"}, cancel).map(parse_running_apps);
}

Result<pid_t> Simctl::wait_for_boot(Millis max_wait, const Cancel& cancel) const {
  if (const std::string state = TRY(row(cancel)).state; state != "Booted") {
    return stale_error(state == "Booting" ? "is still starting" : "is shut down");
  }
  // simctl reports "Booted" many seconds early, and a read in that time breaks accessibility until the next boot.
  const Result<std::string> waited = run("bootstatus", {}, cancel, max_wait);
  if (!waited && waited.error().code != Code::device_unavailable) {
    return Failure(waited.error());
  }
  for (const auto& [process, app] : waited ? TRY(running_apps(cancel)) : std::map<pid_t, std::string>()) {
    if (app == k_springboard) {
      return process;
    }
  }
  return stale_error("is still starting");
}

Result<> Simctl::set_pasteboard(std::string_view text, const Cancel& cancel) const {
  TRY(run("pbcopy", {}, cancel, 60s, text));
  if (TRY(run("pbpaste", {}, cancel)) == text) {
    return {};
  }
  // From Xcode 27, pbcopy succeeds and does nothing.
  TRY(m_xcode.run({"devicectl", "device", "pasteboard", "copy", "--device", m_udid}, cancel, 60s, text));
  if (TRY(run("pbpaste", {}, cancel)) == text) {
    return {};
  }
  return fail(Code::device_unavailable, "the simulator's pasteboard did not take the text",
              "try again, or type it in ASCII; if the pasteboard syncs with the Mac's, turn that off");
}

}  // namespace tapsight
