#include <unistd.h>

#include "platforms/registry.hpp"
#include "platforms/web/web_device.hpp"

namespace tapsight {
namespace {

BrowserSettings browser_settings(const DeviceSettings& settings) {
  return {value_in(settings.environment, "TAPSIGHT_BROWSER"), settings.headed, settings.environment};
}

Result<> check_browser_settings(const std::string& /*id*/, const Path& folder, const DeviceSettings& settings) {
  if (settings.headed && Browser::is_running_in(folder) && !Browser::is_headed(folder)) {
    return fail(Code::usage, "the browser is already running without a window", "end it first: tapsight daemon stop");
  }
  return {};
}

/// Starts a temporary browser, and checks that a touch reaches a page.
Result<std::string> probe_built_in_device(Host& host) {
  const std::string id = fmt::format("web:doctor-{}", getpid());
  const std::string page =
      "data:text/html,<meta name=viewport content=width=device-width><button "
      "ontouchend=\"this.textContent='Touched'\">Ready</button>";
  const auto probe = [&]() -> Result<std::string> {
    TRY(host.run({"open", page, "--device", id}));
    TRY(host.run({"tap", "Ready", "--device", id}));
    TRY(host.run({"assert", "Touched", "--device", id}));
    return "starts, reads a page and takes a touch";
  };
  Result<std::string> outcome = probe();
  std::ignore = host.stop(id);
  return outcome;
}

void check_web(const DoctorContext& doctor) {
  const bool has_sessions =
      std::ranges::any_of(doctor.host.devices().value_or(std::vector<DeviceStatus>()), is_remote, &DeviceStatus::id);
  const Result<Path> browser = find_browser(browser_settings({.environment = doctor.environment}));
  doctor.report("browser", browser.map(display_path), doctor.attached.empty() && !has_sessions);
  if (browser) {
    doctor.report("web", probe_built_in_device(doctor.host), true);
  }
}

Result<AttachedDevice> describe_browser(const std::string& id, const Path& folder) {
  return AttachedDevice{id, Browser::is_running_in(folder) ? "running" : "stopped", "Chromium 402x874"};
}

Result<std::unique_ptr<Device>> open_browser(const std::string& /*id*/, const Path& folder,
                                             const DeviceSettings& settings) {
  return open_web_device(folder, browser_settings(settings), settings.may_start);
}

const RegisterBackend web_backend([] {
  return Backend{
      .name = "web",
      .platform = "web",
      .ids = "web is the built-in browser; web:NAME is another, with a profile of its own.",
      .variables = {{"TAPSIGHT_BROWSER",
                     "The path of Chromium, Chrome or Edge, if it is not found or not the one that you want.", true},
                    {"PLAYWRIGHT_BROWSERS_PATH"},
                    {"PUPPETEER_CACHE_DIR"},
                    {"DISPLAY"},
                    {"WAYLAND_DISPLAY"},
                    {"XAUTHORITY"},
                    {"http_proxy"},
                    {"https_proxy"},
                    {"no_proxy"}},
      .built_in = true,
      .has_window = true,
      .has_id = [](const std::string& id) -> Result<bool> { return id == "web" || is_named_id(id, "web"); },
      .open = open_browser,
      .is_in_use = Browser::is_running_in,
      .check_settings = check_browser_settings,
      .describe = describe_browser,
      .doctor = check_web};
});

}  // namespace
}  // namespace tapsight
