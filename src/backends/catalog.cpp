#include "backends/catalog.hpp"

#include "backends/web/web_device.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

BrowserSettings browser_settings(const DeviceSettings& settings) {
  const auto program = settings.environment.find("TAPSIGHT_BROWSER");
  return {program == settings.environment.end() ? "" : program->second, settings.headed, settings.environment};
}

}  // namespace

Environment device_environment() {
  Environment environment;
  for (const char* name : {"PATH", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "http_proxy", "https_proxy", "no_proxy",
                           "TAPSIGHT_BROWSER"}) {
    environment[name] = environment_value(name);
  }
  // The daemon has no working directory of the caller's.
  if (std::string& browser = environment["TAPSIGHT_BROWSER"]; browser.find('/') != std::string::npos) {
    browser = std::filesystem::absolute(browser);
  }
  return environment;
}

Result<Platform> platform_of(const std::string& id) {
  if (id == k_built_in_device || (id.starts_with("web:") && id.size() > 4 && escape(id) == id)) {
    return Platform::web;
  }
  return fail(Code::no_device, fmt::format("there is no device {}", quote(cut(id, 80))),
              "this build drives the built-in browser, named web or web:NAME; see tapsight devices");
}

std::string device_description(const std::string& /*id*/) {
  return "Chromium 402x874";
}

bool is_attached(const std::string& /*id*/, const Path& folder) {
  return Browser::runs_in(folder);
}

Result<> check_settings(const std::string& /*id*/, const Path& folder, const DeviceSettings& settings) {
  if (settings.headed && Browser::runs_in(folder) && !Browser::is_headed(folder)) {
    return fail(Code::usage, "the browser is already running without a window", "end it first: tapsight daemon stop");
  }
  return {};
}

Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings) {
  TRY(platform_of(id));
  return open_web_device(folder, browser_settings(settings), settings.may_start);
}

std::vector<Prerequisite> check_prerequisites(const Environment& environment) {
  return {{"browser", find_browser(browser_settings({.environment = environment}))}};
}

}  // namespace tapsight
