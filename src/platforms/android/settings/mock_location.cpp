#include "platforms/android/settings/mock_location.hpp"

#include "base/text.hpp"
#include "platforms/android/settings/settings_script.hpp"
#include "platforms/android/system.hpp"

namespace tapsight {
namespace {

constexpr auto k_location_providers = std::to_array<const char*>({"gps", "network", "fused"});
constexpr std::string_view k_providers_command = "cmd location providers";
constexpr std::string_view k_mock_location_permission = "com.android.shell android:mock_location";

/// An undo record without a list of providers is from a release that replaced only `gps`.
bool mocks_provider(const Json& undo, const std::string& provider) {
  if (text_at(undo, "place").empty()) {
    return false;
  }
  const Json& providers = member(undo, "providers");
  return providers.is_array() ? std::count(providers.begin(), providers.end(), provider) > 0 : provider == "gps";
}

}  // namespace

Result<ConditionState> MockLocation::read(const Adb& adb) {
  const std::string fixes = TRY(run_settings_script(adb, "dumpsys location | grep 'last mock location' || true"));
  std::string place;
  Json providers = Json::array();
  for (const char* provider : k_location_providers) {
    const std::string fix = last_match(fixes, fmt::format(R"(Location\[{} ([-\d.]+,[-\d.]+))", provider));
    if (!fix.empty()) {
      place = place.empty() ? fix : place;
      providers.push_back(provider);
    }
  }
  const std::string mode = last_match(
      TRY(run_settings_script(adb, fmt::format("appops get {}", k_mock_location_permission))), R"(LOCATION: (\w+))");
  const Point pair = number_pair(place);
  const Json undo = {{"place", place}, {"providers", providers}, {"mode", mode.empty() ? "default" : mode}};
  return ConditionState{place.empty() ? "none" : fmt::format("{},{}", pair.x, pair.y), undo};
}

Result<> MockLocation::set(const Adb& adb, const std::string& place) {
  return restore(adb, {{"place", place}, {"providers", k_location_providers}, {"mode", "allow"}});
}

Result<> MockLocation::restore(const Adb& adb, const Json& undo) {
  m_loop.close();
  fix_script.clear();
  std::vector<std::string> commands = {fmt::format("appops set {} allow", k_mock_location_permission)};
  std::vector<std::string> fixes;
  for (const char* provider : k_location_providers) {
    if (mocks_provider(undo, provider)) {
      fixes.push_back(fmt::format("{} set-test-provider-location {} --location {}", k_providers_command, provider,
                                  shell_quote(text_at(undo, "place"))));
      commands.push_back(fmt::format("{0} add-test-provider {1} && {0} set-test-provider-enabled {1} true && {2}",
                                     k_providers_command, provider, fixes.back()));
    } else {
      commands.push_back(fmt::format("{} remove-test-provider {}", k_providers_command, provider));
    }
  }
  commands.push_back(fmt::format("appops set {} {}", k_mock_location_permission, shell_quote(text_at(undo, "mode"))));
  TRY(run_settings_script(adb, join(commands, " && ")));
  if (text_at(undo, "mode") == "allow") {
    fix_script = join(fixes, " && ");
  }
  return resume(adb);
}

Result<> MockLocation::resume(const Adb& adb) {
  if (!fix_script.empty()) {
    m_loop = std::move(TRY(adb.open(fmt::format("exec:while {}; do sleep 1; done", fix_script))).socket());
  }
  return {};
}

}  // namespace tapsight
