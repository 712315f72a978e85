#include <numbers>

#include "base/text.hpp"
#include "flows/maestro/commands.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

/// In a web flow, the app is a URL.
Result<bool> is_web_app(StepContext& context, const std::string& app) {
  return app.find("://") != std::string::npos || TRY(context.is_platform("web"));
}

std::vector<std::string> android_permissions(const std::string& name) {
  static const std::map<std::string, std::string> permissions_by_name = {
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
  return split(permissions_by_name.contains(name) ? permissions_by_name.at(name) : name, ' ');
}

/// As in Maestro, a permission that the app or the platform does not have is ignored. The key `all` sorts first,
/// so that the others override it.
Result<> set_permissions(StepContext& context, const std::string& app, const Json& permissions) {
  if (TRY(is_web_app(context, app))) {
    return {};
  }
  const bool is_android = TRY(context.is_platform("android"));
  for (const auto& [name, wanted] : permissions.items()) {
    const std::string value = fold_case(scalar_text(wanted));
    const char* command = value == "deny" || value == "never" || value == "unset" ? "app revoke" : "app grant";
    if (name == "all" && value == "unset") {
      TRY(context.try_act({"app reset-permissions", {app}}));
      continue;
    }
    for (const std::string& permission : is_android ? android_permissions(name) : std::vector{name}) {
      TRY(context.try_act({command, {app, value == "always" && !is_android ? "location-always" : permission}}));
    }
  }
  return {};
}

Result<> clear_keychain(StepContext& context) {
  return TRY(context.is_platform("ios")) ? context.act({"ios reset-keychain", {}, {{"--quiet", {}}}}) : Result<>();
}

Result<MaestroWork> plan_launch(const Json& params) {
  return
      [params, app = text_param(params, params.contains("url") ? "url" : "appId")](StepContext& context) -> Result<> {
        const bool clears_state = fold_case(text_param(params, "clearState")) == "true";
        if (TRY(is_web_app(context, app))) {
          return context.act(clears_state ? Arguments{"open", {app}, {{"--fresh", {}}}} : Arguments{"open", {app}});
        }
        if (flag_at(params, "clearKeychain")) {
          TRY(clear_keychain(context));
        }
        if (clears_state) {
          TRY(context.act({"app clear", {app}}));
        }
        TRY(set_permissions(context, app, params.value("permissions", Json{{"all", "allow"}})));
        Arguments launch{fold_case(text_param(params, "stopApp")) == "false" ? "app launch" : "app restart", {app}};
        for (const auto& [name, value] : member(params, "arguments").items()) {
          launch.options["--arg"].push_back(fmt::format("{}={}", name, json_line(value)));
        }
        return context.act(launch);
      };
}

Result<MaestroWork> plan_stop_app(const Json& params) {
  return [app = text_param(params, "appId")](StepContext& context) -> Result<> {
    return TRY(is_web_app(context, app)) ? Result<>() : context.act({"app stop", {app}});
  };
}

/// Only the built-in Android device can end a process and keep its screens. The others stop the app.
Result<MaestroWork> plan_kill_app(const Json& params) {
  return [app = text_param(params, "appId")](StepContext& context) -> Result<> {
    if (TRY(is_web_app(context, app))) {
      return {};
    }
    const Result<> killed = context.act({"app kill", {app}});
    return !killed && killed.error().code == Code::unsupported ? context.act({"app stop", {app}}) : killed;
  };
}

Result<MaestroWork> plan_clear_state(const Json& params) {
  return [app = text_param(params, "appId")](StepContext& context) -> Result<> {
    if (TRY(is_web_app(context, app))) {
      return context.act({"open", {app}, {{"--fresh", {}}, {"--quiet", {}}}});
    }
    TRY(context.act({"app clear", {app}}));
    return set_permissions(context, app, {{"all", "unset"}});
  };
}

Result<MaestroWork> plan_link(const Json& params) {
  return command_work({"open", {text_param(params, "link")}});
}

struct ToggleCondition {
  const char* condition;
  const char* on;
  const char* off;

  Result<bool> is_on(StepContext& context) const {
    return member(TRY(context.player.run({"conditions"})).data["conditions"], condition) == on;
  }
  Result<> set(StepContext& context, bool wanted) const {
    return context.act({"conditions", {fmt::format("{}={}", condition, wanted ? on : off)}});
  }
};
constexpr ToggleCondition k_dark_mode{"appearance", "dark", "light"};
constexpr ToggleCondition k_airplane_mode{"network", "offline", "online"};

/// Maestro ignores airplane mode on iOS.
template <const ToggleCondition& Setting, bool Toggles>
Result<MaestroWork> plan_set_or_toggle(const Json& params) {
  const bool wanted = !Toggles && TRY(choice_param(params, "value", {"disabled", "enabled"})) == 1;
  return [=](StepContext& context) -> Result<> {
    if (&Setting == &k_airplane_mode && TRY(context.is_platform("ios"))) {
      context.add_to_answer("! iOS has no airplane mode");
      return {};
    }
    return Setting.set(context, Toggles ? !TRY(Setting.is_on(context)) : wanted);
  };
}

template <bool Dark>
Result<MaestroWork> plan_appearance_check(const Json& /*params*/) {
  return [](StepContext& context) -> Result<> {
    if (TRY(k_dark_mode.is_on(context)) != Dark) {
      return fail(Code::assertion_failed, fmt::format("the appearance is not {}", Dark ? "dark" : "light"));
    }
    return {};
  };
}

Result<MaestroWork> plan_maestro_travel(const Json& params) {
  std::vector<Point> points;
  for (const Json& point : member(params, "points")) {
    points.push_back(TRY(parse_maestro_point(scalar_text(point))).point);
  }
  return [points, speed = std::max(0.1, TRY(number_param(params, "speed", 4)))](StepContext& context) -> Result<> {
    constexpr double metres_per_degree = 111'320;
    for (size_t i = 0; i < points.size(); ++i) {
      Point leg = points[i] - points[i == 0 ? 0 : i - 1];
      leg.y *= std::cos(points[i].x * std::numbers::pi / 180);
      TRY(context.player.cancel().sleep(Millis(static_cast<int64_t>(leg.length() * metres_per_degree / speed * 1000))));
      TRY(context.act({"conditions", {fmt::format("location={},{}", points[i].x, points[i].y)}}));
    }
    return {};
  };
}

Result<MaestroWork> plan_set_orientation(const Json& params) {
  const std::vector<std::string> names = {"portrait", "landscape-left", "landscape-right", "upside-down"};
  const size_t index = TRY(choice_param(params, "orientation", names));
  return command_work({"orientation", {(index == 3 ? "portrait-" : "") + names[index]}});
}

/// Returns a command with `--output FILE`. Creates the file's folder, as Maestro does.
Arguments command_with_output(const char* name, const Path& file) {
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  return {name, {}, {{"--output", {file.string()}}}};
}

Result<Arguments> screenshot_command(StepContext& context, const Json& params, const Path& file) {
  Arguments command = command_with_output("screenshot", file);
  command.options["--full"] = {};
  if (params.contains("cropOn")) {
    const Rect box = TRY(context.wait_for(params["cropOn"], is_optional(params))).frame;
    command.options["--region"] = {fmt::format("{},{},{}x{}", box.x, box.y, box.width, box.height)};
  }
  return command;
}

Result<MaestroWork> plan_take_screenshot(const Json& params) {
  if (params.contains("cropOn")) {
    TRY(check_selector(params["cropOn"]));
  }
  return [params](StepContext& context) -> Result<> {
    const Arguments command = TRY(screenshot_command(context, params, text_param(params, "path") + ".png"));
    context.add_to_answer(TRY(context.player.run(command)).text);
    return {};
  };
}

Result<MaestroWork> plan_assert_screenshot(const Json& params) {
  return [params,
          min_similarity = TRY(number_param(params, "thresholdPercentage", 95))](StepContext& context) -> Result<> {
    const std::string text = text_param(params, "path");
    const Path name = text.ends_with(".png") || text.ends_with(".jpg") ? text : text + ".png";
    std::error_code ignored;
    const Path next_to_flow = text_at(params, "folder") / name;
    const Path expected = std::filesystem::exists(next_to_flow, ignored) ? next_to_flow : name;
    const Path actual = expected.parent_path() / (expected.stem().string() + "_actual.png");
    Arguments command = TRY(screenshot_command(context, params, actual));
    command.options["--compare"] = {expected.string()};
    const Reply compared = TRY(context.player.run(command));
    context.add_to_answer(compared.text);
    const double similarity = 100 * (1 - number_at(compared.data, "differs"));
    if (similarity < min_similarity) {
      return fail(Code::assertion_failed,
                  fmt::format("{:.1f}% is alike, and {:g}% must be\n{}", similarity, min_similarity, compared.text));
    }
    return {};
  };
}

Result<MaestroWork> plan_start_recording(const Json& params) {
  return [file = text_param(params, "path") + ".mp4"](StepContext& context) -> Result<> {
    TRY(stop_maestro_recording(context));
    TRY(context.act(command_with_output("record-video start", file)));
    context.state.is_recording = true;
    return {};
  };
}

}  // namespace

Result<> stop_maestro_recording(StepContext& context) {
  if (!context.state.is_recording) {
    return {};
  }
  context.state.is_recording = false;
  return context.act({"record-video stop"});
}

std::vector<MaestroCommand> maestro_device_commands() {
  using Plan = Result<MaestroWork>;
  return {
      {"launchApp", "appId", "url clearState clearKeychain stopApp permissions arguments", plan_launch},
      {"stopApp", "appId", "", plan_stop_app},
      {"killApp", "appId", "", plan_kill_app},
      {"clearState", "appId", "", plan_clear_state},
      {"clearKeychain", "", "", [](const Json& /*params*/) -> Plan { return clear_keychain; }},
      {"setPermissions", "", "appId permissions",
       [](const Json& params) -> Plan {
         return [params](StepContext& context) {
           return set_permissions(context, text_param(params, "appId"), member(params, "permissions"));
         };
       }},
      {"openLink", "link", "autoVerify browser", plan_link},
      {"openBrowser", "link", "", plan_link},
      {"setLocation", "", "latitude longitude",
       [](const Json& params) -> Plan {
         return command_work(
             {"conditions",
              {fmt::format("location={},{}", text_param(params, "latitude"), text_param(params, "longitude"))}});
       }},
      {"travel", "", "points speed", plan_maestro_travel},
      {"setOrientation", "orientation", "", plan_set_orientation},
      {"setDarkMode", "value", "", plan_set_or_toggle<k_dark_mode, false>},
      {"toggleDarkMode", "", "", plan_set_or_toggle<k_dark_mode, true>},
      {"setAirplaneMode", "value", "", plan_set_or_toggle<k_airplane_mode, false>},
      {"toggleAirplaneMode", "", "", plan_set_or_toggle<k_airplane_mode, true>},
      {"assertDarkMode", "", "", plan_appearance_check<true>},
      {"assertLightMode", "", "", plan_appearance_check<false>},
      {"takeScreenshot", "path", "cropOn", plan_take_screenshot},
      {"assertScreenshot", "path", "cropOn thresholdPercentage", plan_assert_screenshot},
      {"startRecording", "path", "", plan_start_recording},
      {"stopRecording", "", "", [](const Json& /*params*/) -> Plan { return stop_maestro_recording; }},
  };
}

}  // namespace tapsight
