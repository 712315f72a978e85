#include "platforms/ios/verb_setup.hpp"

#include "base/text.hpp"
#include "platforms/ios/idb/companion.hpp"
#include "platforms/ios/ios.hpp"
#include "platforms/ios/pinned_tools.hpp"
#include "platforms/ios/simctl/accessibility.hpp"
#include "platforms/ios/wda/own_runner.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

/// If several simulators have the name, picks the running one, or else the one with the newest iOS.
Result<SimulatorRow> resolve_simulator_name(std::vector<SimulatorRow> rows, const std::string& name) {
  std::stable_partition(rows.begin(), rows.end(), [](const SimulatorRow& row) { return row.state == "Booted"; });
  std::vector<std::string> names;
  for (const SimulatorRow& row : rows) {
    const bool is_only_candidate = rows.size() == 1 || (row.state == "Booted" && rows[1].state != "Booted");
    if (row.udid == name || fold_case(row.name) == fold_case(name) || (name.empty() && is_only_candidate)) {
      return row;
    }
    if (std::ranges::count(names, quote(row.name)) == 0) {
      names.push_back(quote(row.name));
    }
  }
  const std::string hint =
      rows.empty() ? "install one: xcodebuild -downloadPlatform iOS" : "there are " + join(names, " ");
  if (!name.empty()) {
    return fail(Code::no_device, "there is no simulator " + quote(cut(name, 80)), hint);
  }
  return fail(rows.empty() ? Code::no_device : Code::usage, "name the simulator", hint);
}

Result<Reply> boot_simulator(Arguments& arguments, Host& host) {
  std::string name = arguments.take_word().value_or(arguments.text("--device"));
  TRY(arguments.expect_no_words());
  if (const std::string chosen = name.empty() ? host.chosen_device(arguments).value_or("") : "";
      is_simulator_id(chosen)) {
    name = chosen;
  }
  if (name.starts_with(k_runner_id) && platform_of(name) == "ios") {
    return fail(Code::unsupported, "WebDriverAgent cannot start or restart its device", "name a simulator");
  }
  const Xcode xcode(device_environment());
  const Cancel& cancel = host.cancel();
  const SimulatorRow row = TRY(resolve_simulator_name(TRY(xcode.simulators(cancel)), name));
  const Simctl simctl(xcode, row.udid);
  if (arguments.verb->name == "reboot" && row.state != "Shutdown") {
    TRY(simctl.run("shutdown", {}, cancel));
  }
  TRY(simctl.run("bootstatus", {"-b"}, cancel, 10min));  // Boots the simulator, and waits until it is ready.
  const bool was_off = TRY(enable_accessibility(simctl, cancel));
  if (is_in_use(row.udid, TRY(host.device_folder(row.udid)))) {
    std::ignore = host.run({"app-state", "--device", row.udid});  // Spares the next command the "has restarted" error.
  }
  Reply reply{fmt::format("{} is ready: {}, {}", row.udid, escape(row.name), row.system), {{"deviceId", row.udid}}};
  if (was_off) {
    append_line(reply.text, "turned on its accessibility; to undo: tapsight ios setup --undo");
  }
  if (!find_companion(device_environment())) {
    append_line(reply.text, "to drive it, first run: tapsight ios setup");
  }
  return reply;
}

Result<std::vector<SimulatorRow>> booted_simulators(const Xcode& xcode, const Cancel& cancel) {
  std::vector<SimulatorRow> rows = TRY(xcode.simulators(cancel));
  std::erase_if(rows, [](const SimulatorRow& row) { return row.state != "Booted"; });
  return rows;
}

Result<Reply> undo_ios_setup(const Environment& environment, Host& host) {
  const Xcode xcode(environment);
  Reply reply;
  for (const SimulatorRow& row : TRY(booted_simulators(xcode, host.cancel()))) {
    TRY(host.stop(row.udid));
    if (TRY(restore_accessibility(Simctl(xcode, row.udid), host.cancel()))) {
      append_line(reply.text, fmt::format("{} has its old accessibility preferences again", escape(row.name)));
    }
  }
  const Path tools = TRY(ios_tools_folder(environment));
  if (std::error_code ignored; std::filesystem::exists(tools, ignored)) {
    remove_path(tools);
    append_line(reply.text, "deleted " + display_path(tools));
  }
  append_line(reply.text, "a simulator that is shut down keeps its preferences; boot it, and run this again");
  return reply;
}

Result<Path> install_companion(const Environment& environment, const Cancel& cancel) {
  const auto check_it_runs = [&](const Path& folder) -> Result<> {
    const Result<ProcessResult> run = run_process({folder / "idb_companion", "--version"}, {}, "", after(60s), cancel);
    if (run && run->status == 0) {
      return {};
    }
    return fail(Code::device_unavailable,
                "idb_companion does not run on this machine: " + (run ? error_output_of(*run) : run.error().message),
                "it needs Apple silicon and macOS 15; on an Intel Mac, use WebDriverAgent: tapsight ios --help");
  };
  return install_tool(k_pinned_companion, environment, cancel, check_it_runs);
}

Result<Reply> set_up_ios(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  const Environment environment = device_environment();
  if (arguments.has("--undo")) {
    return undo_ios_setup(environment, host);
  }
  const Xcode xcode(environment);
  const Cancel& cancel = host.cancel();
  TRY(xcode.developer_folder(cancel));
  host.progress("Downloading idb_companion");
  const Path companion = TRY(install_companion(environment, cancel));
  Reply reply{fmt::format("idb_companion {} is in {}", k_pinned_companion.version, display_path(companion)),
              {{"path", companion}}};
  const std::vector<SimulatorRow> booted = TRY(booted_simulators(xcode, cancel));
  for (const SimulatorRow& row : booted) {
    const bool was_off = TRY(enable_accessibility(Simctl(xcode, row.udid), cancel));
    append_line(reply.text, fmt::format("accessibility is on in {}{}", escape(row.name),
                                        was_off ? "; restart any app that is running" : ""));
  }
  host.progress("Building WebDriverAgent, for two-finger gestures");
  const Result<> built = build_own_runner(environment, cancel);
  if (cancel.raised()) {
    return fail(Code::cancelled, "cancelled; all but two-finger turns and swipes is ready");
  }
  reply.data["twoFingers"] = built.has_value();
  append_line(reply.text,
              built ? fmt::format("WebDriverAgent {} is built", k_pinned_runner.version)
                    : "two fingers can only tap and pinch, as WebDriverAgent is missing: " + built.error().message);
  if (booted.empty()) {
    append_line(reply.text, "next: tapsight ios boot NAME");
  }
  return reply;
}

}  // namespace

std::vector<Verb> ios_setup_subverbs() {
  return {{.name = "setup",
           .summary = "Download what a simulator is driven with, and turn on its accessibility",
           .options = {{"--undo", "", "Delete the downloads, and restore the preferences of running simulators"}},
           .run_in_client = set_up_ios},
          {.name = "boot",
           .words = {{"[NAME]"}},
           .summary = "Start a simulator, and wait until it is ready",
           .run_in_client = boot_simulator},
          {.name = "reboot",
           .words = {{"[NAME]"}},
           .summary = "Shut a simulator down, and start it again",
           .run_in_client = boot_simulator}};
}

}  // namespace tapsight
