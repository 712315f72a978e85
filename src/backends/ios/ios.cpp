#include "backends/ios/ios.hpp"

#include <re2/re2.h>

#include "backends/ios/runner_device.hpp"
#include "backends/ios/simulator_device.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// The settings that a device keeps while it is in use.
Environment lasting_ios_settings(const std::string& id, const Environment& environment) {
  if (id.starts_with("wda:")) {
    return {};
  }
  Environment settings{{"TAPSIGHT_WDA_URL", value_in(environment, "TAPSIGHT_WDA_URL")}};
  if (is_simulator_id(id)) {
    settings["TAPSIGHT_IOS_READER"] = value_in(environment, "TAPSIGHT_IOS_READER");
  }
  return settings;
}

}  // namespace

bool is_simulator_id(const std::string& id) {
  return RE2::FullMatch(id, "[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}");
}

bool ios_is_in_use(const Path& folder) {
  return ios_state(folder).exists();
}

Result<> check_ios_settings(const std::string& id, const Path& folder, const Environment& environment) {
  if (const std::string reader = value_in(environment, "TAPSIGHT_IOS_READER"); !reader.empty() && reader != "bridge") {
    return fail(Code::usage, "TAPSIGHT_IOS_READER is " + quote(reader), "set it to bridge, or unset it");
  }
  return ios_state(folder).check(lasting_ios_settings(id, environment));
}

Result<std::unique_ptr<Device>> open_ios_device(const std::string& id, const Path& folder,
                                                const Environment& environment) {
  const bool lets_go = environment.empty();
  const Environment settings = lets_go ? TRY(ios_state(folder).settings()) : environment;
  const Path sockets = TRY(short_way_to(folder));
  IosPlace place{folder, sockets, settings, lasting_ios_settings(id, environment)};
  const std::string url = id.starts_with("wda:") ? id.substr(4) : value_in(place.environment, "TAPSIGHT_WDA_URL");
  if (url.empty() && !is_simulator_id(id)) {
    return fail(Code::no_device, "TAPSIGHT_WDA_URL is not set", "set it to WebDriverAgent's URL: tapsight ios --help");
  }
  std::optional<Runner> runner = url.empty() ? std::nullopt : std::optional(TRY(Runner::at(url)));
  std::unique_ptr<IosDevice> device = is_simulator_id(id) ? simulator_device(std::move(place), id, std::move(runner))
                                                          : runner_device(std::move(place), *std::move(runner));
  TRY(lets_go ? Result<>() : device->come_online(Cancel()));
  return device;
}

}  // namespace tapsight
