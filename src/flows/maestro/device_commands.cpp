#include <numbers>

#include "base/text.hpp"
#include "flows/maestro/commands.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

/// A web flow's app is its address.
Result<bool> is_site(Stage& stage, const std::string& app) {
  return app.find("://") != std::string::npos || TRY(stage.is_on("web"));
}

std::vector<std::string> android_permissions(const std::string& name) {
  static const std::map<std::string, std::string> known = {
      {"location", "access-fine-location access-coarse-location"},
      {"notifications", "post-notifications"},
      {"microphone", "record-audio"},
      {"contacts", "read-contacts write-contacts"},
      {"calendar", "read-calendar write-calendar"},
      {"bluetooth", "bluetooth-connect bluetooth-scan"},
      {"phone", "call-phone answer-phone-calls"},
      {"sms", "read-sms receive-sms send-sms"},
      {"storage", "read-external-storage write-external-storage"},
      {"photos", "read-media-images"},
      {"medialibrary", "read-media-images read-media-video read-media-audio read-external-storage"}};
  return split(known.contains(name) ? known.at(name) : name, ' ');
}

/// As in Maestro, a permission that the app or the platform does not have is passed over. `all` sorts first.
Result<> set_permissions(Stage& stage, const std::string& app, const Json& permissions) {
  if (TRY(is_site(stage, app))) {
    return {};
  }
  const bool is_android = TRY(stage.is_on("android"));
  for (const auto& [name, wanted] : permissions.items()) {
    const std::string value = fold(scalar_text(wanted));
    const char* verb = value == "deny" || value == "never" || value == "unset" ? "revoke" : "grant";
    if (name == "all" && value == "unset") {
      TRY(stage.attempt({"app", "reset-permissions", "--", app}));
      continue;
    }
    for (const std::string& permission : is_android ? android_permissions(name) : std::vector{name}) {
      TRY(stage.attempt({"app", verb, "--", app, value == "always" && !is_android ? "location-always" : permission}));
    }
  }
  return {};
}

Result<> clear_keychain(Stage& stage) {
  return TRY(stage.is_on("ios")) ? acting({"ios", "reset-keychain", "--quiet"})(stage) : Result<>();
}

Result<MaestroWork> plan_launch(const Json& given) {
  return [given, app = word_at(given, given.contains("url") ? "url" : "appId")](Stage& stage) -> Result<> {
    const bool clears = fold(word_at(given, "clearState")) == "true";
    if (TRY(is_site(stage, app))) {
      return acting(clears ? std::vector<std::string>{"open", "--fresh", "--", app}
                           : std::vector<std::string>{"open", "--", app})(stage);
    }
    TRY(flag_at(given, "clearKeychain") ? clear_keychain(stage) : Result<>());
    TRY(clears ? acting({"app", "clear", "--", app})(stage) : Result<>());
    TRY(set_permissions(stage, app, given.value("permissions", Json{{"all", "allow"}})));
    std::vector<std::string> words = {"app", fold(word_at(given, "stopApp")) == "false" ? "launch" : "restart"};
    for (const auto& [name, value] : member(given, "arguments").items()) {
      words.push_back(fmt::format("--arg={}={}", name, json_line(value)));
    }
    words.insert(words.end(), {"--", app});
    return acting(words)(stage);
  };
}

template <bool Clears>
Result<MaestroWork> plan_stop(const Json& given) {
  return [app = word_at(given, "appId")](Stage& stage) -> Result<> {
    if (TRY(is_site(stage, app))) {
      return Clears ? acting({"open", "--fresh", "--quiet", "--", app})(stage) : Result<>();
    }
    TRY(stage.act({"app", Clears ? "clear" : "stop", "--", app}));
    return Clears ? set_permissions(stage, app, {{"all", "unset"}}) : Result<>();
  };
}

Result<MaestroWork> plan_link(const Json& given) {
  return acting({"open", "--", word_at(given, "link")});
}

struct Switch {
  const char* condition;
  const char* on;
  const char* off;

  Result<bool> is_on(Stage& stage) const {
    return member(TRY(stage.player.call({"conditions"})).data["conditions"], condition) == on;
  }
  Result<> turn(Stage& stage, bool wanted) const {
    return acting({"conditions", fmt::format("{}={}", condition, wanted ? on : off)})(stage);
  }
};
constexpr Switch k_dark_mode{"appearance", "dark", "light"};
constexpr Switch k_airplane_mode{"network", "offline", "online"};

/// Maestro passes over airplane mode on iOS.
template <const Switch& Which, bool Toggles>
Result<MaestroWork> plan_switch(const Json& given) {
  const bool wanted = !Toggles && TRY(choice_at(given, "value", {"disabled", "enabled"})) == 1;
  return [=](Stage& stage) -> Result<> {
    if (&Which == &k_airplane_mode && TRY(stage.is_on("ios"))) {
      stage.say("! iOS has no airplane mode");
      return {};
    }
    return Which.turn(stage, Toggles ? !TRY(Which.is_on(stage)) : wanted);
  };
}

template <bool Dark>
Result<MaestroWork> plan_appearance_check(const Json& /*given*/) {
  return [](Stage& stage) -> Result<> {
    return TRY(k_dark_mode.is_on(stage)) == Dark
               ? Result<>()
               : fail(Code::assertion_failed, fmt::format("the appearance is not {}", Dark ? "dark" : "light"));
  };
}

Result<MaestroWork> plan_travel_along(const Json& given) {
  std::vector<Point> points;
  for (const Json& point : member(given, "points")) {
    points.push_back(TRY(read_maestro_point(scalar_text(point))).first);
  }
  return [points, speed = std::max(0.1, TRY(amount_at(given, "speed", 4)))](Stage& stage) -> Result<> {
    constexpr double metres_a_degree = 111'320;
    for (size_t i = 0; i < points.size(); ++i) {
      Point step = points[i] - points[i == 0 ? 0 : i - 1];
      step.y *= std::cos(points[i].x * std::numbers::pi / 180);
      TRY(stage.player.cancel().sleep(Millis(static_cast<int64_t>(step.length() * metres_a_degree / speed * 1000))));
      TRY(stage.act({"conditions", fmt::format("location={},{}", points[i].x, points[i].y)}));
    }
    return {};
  };
}

Result<MaestroWork> plan_turn(const Json& given) {
  const std::vector<std::string> names = {"portrait", "landscape-left", "landscape-right", "upside-down"};
  const size_t which = TRY(choice_at(given, "orientation", names));
  return acting({"orientation", (which == 3 ? "portrait-" : "") + names[which]});
}

/// Its folder is made.
std::string output_option(const Path& file) {
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  return "--output=" + file.string();
}

Result<std::vector<std::string>> screenshot_words(Stage& stage, const Json& given, const Path& file) {
  std::vector<std::string> words = {"screenshot", "--full", output_option(file)};
  if (given.contains("cropOn")) {
    const Rect box = TRY(stage.find(given["cropOn"], flag_at(given, "optional"))).data.at("frame");
    words.push_back(fmt::format("--region={},{},{}x{}", box.x, box.y, box.width, box.height));
  }
  return words;
}

Result<MaestroWork> plan_picture(const Json& given) {
  TRY(given.contains("cropOn") ? check_selector(given["cropOn"]) : Result<>());
  return [given](Stage& stage) -> Result<> {
    stage.say(TRY(stage.player.call(TRY(screenshot_words(stage, given, word_at(given, "path") + ".png")))).text);
    return {};
  };
}

Result<MaestroWork> plan_picture_check(const Json& given) {
  return [given, least = TRY(amount_at(given, "thresholdPercentage", 95))](Stage& stage) -> Result<> {
    const std::string written = word_at(given, "path");
    const Path name = written.ends_with(".png") || written.ends_with(".jpg") ? written : written + ".png";
    std::error_code ignored;
    const Path beside = text_at(given, "folder") / name;
    const Path expected = std::filesystem::exists(beside, ignored) ? beside : name;
    const Path actual = expected.parent_path() / (expected.stem().string() + "_actual.png");
    std::vector<std::string> words = TRY(screenshot_words(stage, given, actual));
    words.push_back("--compare=" + expected.string());
    const Reply compared = TRY(stage.player.call(words));
    stage.say(compared.text);
    const double alike = 100 * (1 - number_at(compared.data, "differs"));
    return alike >= least ? Result<>()
                          : fail(Code::assertion_failed,
                                 fmt::format("{:.1f}% is alike, and {:g}% must be\n{}", alike, least, compared.text));
  };
}

template <bool Starts>
Result<MaestroWork> plan_recording(const Json& given) {
  return [file = word_at(given, "path") + ".mp4"](Stage& stage) -> Result<> {
    if (std::exchange(stage.state.is_recording, false)) {
      TRY(stage.act({"record-video", "stop"}));
    }
    TRY(Starts ? acting({"record-video", "start", output_option(file)})(stage) : Result<>());
    stage.state.is_recording = Starts;
    return {};
  };
}

}  // namespace

std::vector<MaestroCommand> maestro_device_commands() {
  using Plan = Result<MaestroWork>;
  return {
      {"launchApp", "appId", "url clearState clearKeychain stopApp permissions arguments", plan_launch},
      {"stopApp", "appId", "", plan_stop<false>},
      {"killApp", "appId", "", plan_stop<false>},
      {"clearState", "appId", "", plan_stop<true>},
      {"clearKeychain", "", "", [](const Json& /*given*/) -> Plan { return clear_keychain; }},
      {"setPermissions", "", "appId permissions",
       [](const Json& given) -> Plan {
         return [given](Stage& stage) {
           return set_permissions(stage, word_at(given, "appId"), member(given, "permissions"));
         };
       }},
      {"openLink", "link", "autoVerify browser", plan_link},
      {"openBrowser", "link", "", plan_link},
      {"setLocation", "", "latitude longitude",
       [](const Json& given) -> Plan {
         return acting(
             {"conditions", fmt::format("location={},{}", word_at(given, "latitude"), word_at(given, "longitude"))});
       }},
      {"travel", "", "points speed", plan_travel_along},
      {"setOrientation", "orientation", "", plan_turn},
      {"setDarkMode", "value", "", plan_switch<k_dark_mode, false>},
      {"toggleDarkMode", "", "", plan_switch<k_dark_mode, true>},
      {"setAirplaneMode", "value", "", plan_switch<k_airplane_mode, false>},
      {"toggleAirplaneMode", "", "", plan_switch<k_airplane_mode, true>},
      {"assertDarkMode", "", "", plan_appearance_check<true>},
      {"assertLightMode", "", "", plan_appearance_check<false>},
      {"takeScreenshot", "path", "cropOn", plan_picture},
      {"assertScreenshot", "path", "cropOn thresholdPercentage", plan_picture_check},
      {"startRecording", "path", "", plan_recording<true>},
      {"stopRecording", "", "", plan_recording<false>},
  };
}

}  // namespace tapsight
