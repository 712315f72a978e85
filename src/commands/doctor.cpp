#include <fmt/ranges.h>
#include <unistd.h>

#include "backends/catalog.hpp"
#include "backends/ios/companion.hpp"
#include "backends/ios/ios.hpp"
#include "backends/webdriver/local_appium.hpp"
#include "base/text.hpp"
#include "commands/selftest.hpp"
#include "commands/table.hpp"
#include "picture/encoder.hpp"

namespace tapsight {
namespace {

/// Starts a browser of its own, and checks that a touch reaches a page.
Result<std::string> try_built_in_device(Host& host) {
  const std::string id = fmt::format("web:doctor-{}", getpid());
  const std::string page =
      "data:text/html,<meta name=viewport content=width=device-width><button "
      "ontouchend=\"this.textContent='Touched'\">Ready</button>";
  const Result<Reply> tried = host.run({"open", page, "--device", id})
                                  .and_then([&](const Reply&) {
                                    return host.run({"tap", "Ready", "--device", id});
                                  })
                                  .and_then([&](const Reply&) {
                                    return host.run({"assert", "Touched", "--device", id});
                                  });
  std::ignore = host.stop(id);
  return tried.map([](const Reply&) { return std::string("starts, reads a page and takes a touch"); });
}

Result<std::string> check_xcode(const Xcode& xcode) {
  const Path folder = TRY(xcode.developer_folder(Cancel()));
  const std::string version = split(TRY(xcode.run({"xcodebuild", "-version"}, Cancel())).out, '\n')[0];
  return fmt::format("{} at {}", escape(version), file_label(folder));
}

/// Input can fail while reading works, so a simulator also gets a key that types nothing.
Result<std::string> try_ios_device(Host& host, const std::string& id) {
  const std::string app = TRY(host.run({"app-state", "--device", id})).text;
  TRY(is_simulator_id(id) ? host.run({"ios", "key", "shift", "--no-wait", "--quiet", "--device", id}) : Reply());
  return split(app, '\n')[0] + (is_simulator_id(id) ? ", and accepts input" : "");
}

using CheckReport = std::function<void(const std::string& name, const Result<std::string>& outcome, bool needed)>;

/// Only somebody who runs a local Appium needs these.
void check_local_appium(const Path& home, const CheckReport& report) {
  const bool needed = !environment_value("TAPSIGHT_APPIUM").empty() || !LocalAppium::running(home).empty();
  if (needed || LocalAppium::was_ever_wanted(home)) {
    report("node", check_node(), needed);
    const Result<std::string> appium = check_appium();
    report("appium", appium, needed);
    if (appium) {
      report("drivers", check_appium_drivers(), needed);
    }
  }
}

/// Gives whether there are any.
bool check_sessions(Host& host, const CheckReport& report) {
  bool any = false;
  for (const DeviceStatus& device : host.devices().value_or(std::vector<DeviceStatus>())) {
    if (is_webdriver(device.id)) {
      const Result<Reply> status = host.run({"session", "status", "--device", device.id});
      report("session", status.map([](const Reply& said) { return said.text; }), true);
      any = true;
    }
  }
  return any;
}

Result<Reply> run_doctor(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  if (arguments.has("--selftest")) {
    return run_selftest(TRY(host.chosen_device(arguments)), host);
  }
  Reply reply;
  std::optional<Error> first_fault;
  std::vector<std::string> lines;
  const auto report = [&](const std::string& name, const Result<std::string>& outcome, bool needed = true) {
    const std::string detail = outcome ? *outcome : outcome.error().message;
    lines.push_back(fmt::format("{:4} {}: {}", outcome ? "ok" : needed ? "FAIL" : "-", name, detail));
    reply.data["checks"].push_back({{"name", name}, {"ok", outcome.has_value()}, {"detail", detail}});
    if (!outcome && !outcome.error().hint.empty() && (needed || name != "adb")) {
      lines.push_back("     to mend it: " + outcome.error().hint);
      reply.data["checks"].back()["hint"] = outcome.error().hint;
    }
    if (!outcome && needed && !first_fault) {
      first_fault = outcome.error();
    }
  };
  report("state", host.device_folder(std::string(k_built_in_device)).map([](const Path& folder) {
    return file_label(folder.parent_path());
  }));
  if (const Result<Path> home = host.state_folder()) {
    check_local_appium(*home, report);
  }
  const bool has_sessions = check_sessions(host, report);
  const Environment environment = device_environment();
  const std::vector<AttachedDevice> phones = attached_devices(environment).devices;
  const Result<Path> browser = browser_program(environment);
  report("browser", browser.map(file_label), phones.empty() && !has_sessions);
  report("adb", adb_program(environment).map(file_label), false);
  const auto is_simulator = [](const AttachedDevice& phone) { return is_simulator_id(phone.id); };
  if (Xcode(environment).xcrun()) {
    const bool needed = std::ranges::any_of(phones, is_simulator);
    report("xcode", check_xcode(Xcode(environment)), needed);
    report("idb_companion", find_companion(environment).and_then([](const Path& program) {
      return check_companion_age(program, Cancel());
    }),
           needed);
  }
  for (const AttachedDevice& phone : phones) {
    if (is_simulator(phone)) {
      report("accessibility", Simctl(Xcode(environment), phone.id).check_accessibility(Cancel()).map([&] {
        return "on in " + escape(phone.name);
      }));
    }
    if (platform_of(phone.id) == Platform::ios) {
      report(phone.id, try_ios_device(host, phone.id));
      continue;
    }
    const Result<Reply> agent = host.run({"android", "init", "--device", phone.id});
    report(phone.id, agent.map([](const Reply& said) { return said.text; }),
           agent || agent.error().code != Code::unsupported);
  }
  report("video", find_ffmpeg().map(file_label), false);
  if (browser) {
    report("web", try_built_in_device(host));
  }
  reply.text = fmt::format("{}", fmt::join(lines, "\n"));
  return first_fault ? fail(Code::device_unavailable, "a check failed\n" + reply.text, first_fault->hint)
                     : Result<Reply>(reply);
}

}  // namespace

std::vector<Command> doctor_commands() {
  return {{.name = "doctor",
           .summary = "Check that everything needed is there and works",
           .details =
               "--selftest drives a phone's Settings app, or a page of its own in a browser, and changes no setting.",
           .options = {{"--selftest", "", "Try every ability on the device, and print a table for a bug report"}},
           .local = run_doctor}};
}

}  // namespace tapsight
