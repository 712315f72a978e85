#include "platforms/android/settings/conditions.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "platforms/android/settings/settings_script.hpp"
#include "platforms/android/system.hpp"

namespace tapsight {
namespace {

/// For each `Condition`, the lowest API level at which the shell can change it.
constexpr std::array k_min_api_levels = {29, 26, 33, 28, 31, 26, 30, 26};

constexpr std::array k_animation_scales = {"window_animation_scale", "transition_animation_scale",
                                           "animator_duration_scale"};

/// Wi-Fi stays connected for a few seconds after it is switched off, to let a call move elsewhere.
constexpr Millis k_disconnect_timeout = 10s;

/// Returns the command that sets a value. "null", which `settings get` prints for an unset value, deletes it.
std::string put_setting(std::string_view table, std::string_view name, const std::string& value) {
  return value == "null" ? fmt::format("settings delete {} {}", table, name)
                         : fmt::format("settings put {} {} {}", table, name, shell_quote(value));
}

Result<double> pixels_per_dp(const Adb& adb) {
  return parse_number(last_match(TRY(run_settings_script(adb, "wm density")), R"(density: (\d+))")).value_or(160) / 160;
}

Result<bool> has_network(const Adb& adb) {
  const std::string line =
      TRY(run_settings_script(adb, "dumpsys connectivity | grep '^ *Active default network' || true"));
  return RE2::PartialMatch(line, R"(network: \d)");
}

/// Airplane mode leaves Ethernet connected, and also Wi-Fi once the user has switched it on in that mode.
Result<> await_offline(const Adb& adb, const Cancel& cancel) {
  if (TRY(poll_until(k_disconnect_timeout, 200ms, cancel, [&]() -> Result<bool> { return !TRY(has_network(adb)); }))) {
    return {};
  }
  return fail(Code::unsupported, "the device stays connected in airplane mode",
              "switch its Wi-Fi off once while it is in airplane mode, or unplug its Ethernet");
}

Result<> check_supported(const AndroidConditions& device, Condition condition, const std::string& wanted) {
  if (const int min_level = k_min_api_levels.at(static_cast<size_t>(condition)); device.api_level < min_level) {
    return fail(Code::unsupported,
                fmt::format("{} needs API level {} on Android", condition_name(condition), min_level),
                "change it in the device's own settings, or use a newer emulator");
  }
  if (condition == Condition::network && wanted == "slow") {
    return fail(Code::unsupported, "Android's shell cannot slow the network",
                "on an emulator: adb emu network speed edge; in a WebView: tapsight web mock '*' --delay 2s");
  }
  const std::string& serial = device.adb.serial();
  if (condition == Condition::network && wanted == "offline" && RE2::PartialMatch(serial, R"(:\d+$|\._adb)") &&
      !RE2::PartialMatch(serial, R"(^(127\.0\.0\.1|localhost):)")) {
    return fail(Code::unsupported, "adb reaches this device over the network, so it could not be put back online",
                "attach it by USB");
  }
  if (condition == Condition::locale && device.package.empty()) {
    return fail(Code::unsupported, "a locale is set for the app in front, and none is", "tapsight open APP");
  }
  return {};
}

}  // namespace

Result<ConditionState> AndroidConditions::read(Condition condition, const std::string& wanted) const {
  TRY(check_supported(*this, condition, wanted));
  const auto query = [&](const std::string& script) { return run_settings_script(adb, script).map(normalize_space); };
  switch (condition) {
    case Condition::appearance: {
      const std::string mode = last_match(TRY(query("cmd uimode night")), R"(mode: (\w+))");
      if (mode == "yes" || mode == "no") {
        return ConditionState{mode == "yes" ? "dark" : "light", mode};
      }
      if (mode == "unknown" && !wanted.empty()) {
        return fail(Code::unsupported, "the device's night mode reads as unknown, so it could not be put back",
                    "choose light or dark once, in the device's own settings");
      }
      return ConditionState{mode, mode};
    }
    case Condition::font_scale: {
      const std::string scale = TRY(query("settings get system font_scale"));
      return ConditionState{fmt::format("{:g}", parse_number(scale).value_or(1)), scale};
    }
    case Condition::locale: {
      const std::string locales =
          last_match(TRY(query("cmd locale get-app-locales " + shell_quote(package))), R"(\[(.*)\])");
      ConditionState state{locales, {{"package", package}, {"locales", locales}}, package};
      if (locales.empty()) {
        state.value = split(TRY(query("getprop persist.sys.locale; getprop ro.product.locale")), ' ')[0];
      }
      return state;
    }
    case Condition::timezone: {
      const std::string zone = TRY(query("getprop persist.sys.timezone"));
      return ConditionState{zone, zone};
    }
    case Condition::location:
      return MockLocation::read(adb);
    case Condition::size: {
      const std::string output = TRY(query("wm size"));
      const Point size = number_pair(last_match(output, R"(size: (\d+x\d+))")) * (1 / TRY(pixels_per_dp(adb)));
      const std::string override_size = last_match(output, R"(Override size: (\d+x\d+))");
      return ConditionState{fmt::format("{}x{}", rounded(size.x), rounded(size.y)),
                            override_size.empty() ? "reset" : override_size};
    }
    case Condition::network: {
      const bool in_airplane_mode = TRY(query("cmd connectivity airplane-mode")) == "enabled";
      const bool is_offline = in_airplane_mode && !TRY(has_network(adb));
      return ConditionState{is_offline ? "offline" : "online", in_airplane_mode ? "offline" : "online"};
    }
    default: {
      const std::vector<std::string> scales =
          split(TRY(query("settings get global " + join(k_animation_scales, "; settings get global "))), ' ');
      const bool off = std::ranges::all_of(scales, [](const std::string& scale) { return parse_number(scale) == 0; });
      return ConditionState{off ? "off" : "on", scales};
    }
  }
}

Result<> AndroidConditions::set(Condition condition, const std::string& value, const Cancel& cancel) const {
  switch (condition) {
    case Condition::appearance:
      return restore(condition, value == "dark" ? "yes" : "no");
    case Condition::locale:
      return restore(condition, {{"package", package}, {"locales", value}});
    case Condition::location:
      return location.set(adb, value);
    case Condition::network:
      TRY(restore(condition, value));
      return value == "offline" ? await_offline(adb, cancel) : Result<>();
    case Condition::size: {
      const Point pixels = number_pair(value) * TRY(pixels_per_dp(adb));
      return restore(condition, fmt::format("{}x{}", rounded(pixels.x), rounded(pixels.y)));
    }
    case Condition::animations:
      return restore(condition, std::vector<std::string>(k_animation_scales.size(), value == "off" ? "0" : "1"));
    default:
      return restore(condition, value);
  }
}

Result<> AndroidConditions::restore(Condition condition, const Json& undo) const {
  const std::string word = shell_quote(as_text(undo));
  std::vector<std::string> commands;
  switch (condition) {
    case Condition::appearance:
      commands = {"cmd uimode night " + word};
      break;
    case Condition::font_scale:
      // Deleting the setting does not change the scale that is in force.
      commands = {put_setting("system", "font_scale", undo == "null" ? "1.0" : as_text(undo))};
      break;
    case Condition::locale:
      commands = {
          fmt::format("cmd locale set-app-locales {}{}", shell_quote(text_at(undo, "package")),
                      text_at(undo, "locales").empty() ? "" : " --locales " + shell_quote(text_at(undo, "locales")))};
      break;
    case Condition::timezone:
      commands = {"cmd alarm set-timezone " + word};
      break;
    case Condition::location:
      return location.restore(adb, undo);
    case Condition::size:
      commands = {"wm size " + word};
      break;
    case Condition::network:
      commands = {fmt::format("cmd connectivity airplane-mode {}", undo == "offline" ? "enable" : "disable")};
      break;
    default:
      for (size_t i = 0; undo.is_array() && i < std::min(undo.size(), k_animation_scales.size()); ++i) {
        commands.push_back(put_setting("global", k_animation_scales.at(i), as_text(undo[i])));
      }
  }
  return run_settings_script(adb, join(commands, " && ")).map([](const std::string& /*output*/) {});
}

}  // namespace tapsight
