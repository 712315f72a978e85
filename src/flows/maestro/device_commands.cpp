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
      {"medialibrary",
       "read-media-images read-media-video read-media-audio read-external-storage write-external-storage"}};
  return split(permissions_by_name.contains(name) ? permissions_by_name.at(name) : name, ' ');
}

bool is_granting(const std::string& value) {
  return value != "deny" && value != "never" && value != "unset";
}

/// Keeps the flow's answer to iOS's notification prompt, which `StepContext` gives when the prompt appears.
void note_notification_answer(MaestroState& state, const std::string& value) {
  if (value == "unset") {
    state.notification_button.clear();
  } else {
    state.notification_button = is_granting(value) ? "Allow" : "Don.t Allow";
  }
}

/// As in Maestro, a permission that the app or the platform does not have is ignored. `all` is set first, so that the
/// others override it.
Result<> set_permissions(StepContext& context, const std::string& app, const Json& permissions) {
  const std::string platform = TRY(context.player.platform());
  if (platform != "web" && TRY(is_web_app(context, app))) {
    return {};
  }
  std::vector<std::pair<std::string, std::string>> settings;
  for (const auto& [name, wanted] : permissions.items()) {
    settings.emplace(name == "all" ? settings.begin() : settings.end(), name, fold_case(scalar_text(wanted)));
  }
  for (const auto& [name, value] : settings) {
    if (platform == "ios" && (name == "all" || name == "notifications")) {
      note_notification_answer(context.state, value);
    }
    if (name == "all" && value == "unset") {
      TRY(context.try_act({"app reset-permissions", {app}}));
      continue;
    }
    std::vector<std::string> names = {name};
    if (platform == "android") {
      names = android_permissions(name);
    } else if (platform == "ios" && name == "notifications") {
      names.clear();
    } else if (platform == "ios" && value == "always") {
      names = {"location-always"};
    }
    for (const std::string& permission : names) {
      TRY(context.try_act({is_granting(value) ? "app grant" : "app revoke", {app, permission}}));
    }
  }
  return {};
}

/// Runs a command that Maestro passes over when the app is not installed.
Result<> act_if_installed(StepContext& context, Arguments command) {
  Result<> outcome = context.act(std::move(command));
  if (!outcome && outcome.error().code == Code::not_found) {
    context.add_to_answer("! " + outcome.error().message);
    return {};
  }
  return outcome;
}

Result<> clear_keychain(StepContext& context) {
  return TRY(context.is_platform("ios")) ? context.act({"ios reset-keychain", {}, {{"--quiet", {}}}}) : Result<>();
}

Result<> launch_page(StepContext& context, const std::string& address, const Json& params) {
  if (params.contains("permissions") && TRY(context.is_platform("web"))) {
    TRY(context.act({"open",
                     {"about:blank"},
                     {{"--quiet", {}}, {"--no-wait", {}}}}));  // This starts the browser, if it is not running.
    TRY(set_permissions(context, address, params["permissions"]));
  }
  Arguments open{"open", {address}};
  if (flag_param(params, "clearState")) {
    open.options["--fresh"] = {};
  }
  TRY(context.act(open));
  for (const auto& [name, value] : member(params, "arguments").items()) {
    context.state.page_globals[name] = scalar_text(value);
  }
  context.state.document_with_globals.reset();
  if (!context.state.page_globals.empty()) {
    TRY(context.screen());  // A look sets them.
  }
  return {};
}

Result<MaestroWork> plan_launch(const Json& params) {
  return
      [params, app = text_param(params, params.contains("url") ? "url" : "appId")](StepContext& context) -> Result<> {
        if (TRY(is_web_app(context, app))) {
          return launch_page(context, app, params);
        }
        if (flag_param(params, "clearKeychain")) {
          TRY(clear_keychain(context));
        }
        if (flag_param(params, "clearState")) {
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
    return TRY(is_web_app(context, app)) ? Result<>() : act_if_installed(context, {"app stop", {app}});
  };
}

/// A device that cannot end a process and keep its screens stops the app, as Maestro does on iOS.
Result<MaestroWork> plan_kill_app(const Json& params) {
  return [app = text_param(params, "appId")](StepContext& context) -> Result<> {
    if (TRY(is_web_app(context, app))) {
      return {};
    }
    Result<> killed = act_if_installed(context, {"app kill", {app}});
    if (!killed && killed.error().code == Code::timeout) {  // Maestro does not check that the process has ended.
      context.add_to_answer("! " + killed.error().message);
      return {};
    }
    return !killed && killed.error().code == Code::unsupported ? act_if_installed(context, {"app stop", {app}})
                                                               : killed;
  };
}

Result<MaestroWork> plan_clear_state(const Json& params) {
  return [app = text_param(params, "appId")](StepContext& context) -> Result<> {
    if (TRY(is_web_app(context, app))) {
      TRY(context.act({"open", {app}, {{"--fresh", {}}, {"--quiet", {}}}}));
    } else {
      TRY(act_if_installed(context, {"app clear", {app}}));
    }
    return set_permissions(context, app, {{"all", "unset"}});
  };
}

/// Gives the link to the first of the apps that is installed and takes it, or else leaves the choice to the system.
Result<> open_link_with(StepContext& context, const std::string& link, const std::vector<std::string>& apps) {
  for (const std::string& app : apps) {
    Result<> opened = context.act({"open", {link}, {{"--with", {app}}}});
    if (opened || !std::set{Code::not_found, Code::open_failed, Code::unsupported}.contains(opened.error().code)) {
      return opened;
    }
  }
  return context.act({"open", {link}});
}

/// Accepts Chrome's terms and declines to sign in, as `autoVerify` asks.
Result<> pass_chrome_first_run(StepContext& context) {
  for (const char* id : {"com.android.chrome:id/terms_accept", "com.android.chrome:id/negative_button"}) {
    if (const SelectorMatch button = TRY(context.find_once({{"id", id}})); button.found) {
      TRY(context.act({"tap", {button.target}}));
    }
  }
  return {};
}

/// `autoVerify` and `browser` apply only to Android. Naming the flow's app has the effect of choosing it in the
/// chooser.
Result<MaestroWork> plan_link(const Json& params) {
  return [params, link = text_param(params, "link")](StepContext& context) -> Result<> {
    if (!TRY(context.is_platform("android")) || link.find(':') == std::string::npos) {
      return context.act({"open", {link}});
    }
    const bool verifies = flag_param(params, "autoVerify");
    std::vector<std::string> apps;
    if (flag_param(params, "browser")) {
      apps = {"com.android.chrome", "org.mozilla.firefox"};
    } else if (verifies) {
      apps = {text_param(params, "appId")};
    }
    TRY(open_link_with(context, link, apps));
    return verifies ? pass_chrome_first_run(context) : Result<>();
  };
}

Result<MaestroWork> plan_browser_link(const Json& params) {
  return plan_link({{"link", member(params, "link")}, {"browser", true}});
}

Result<MaestroWork> plan_maestro_media(const Json& params) {
  if (!member(params, "files").is_array() || params["files"].empty()) {
    return fail(Code::bad_input, "addMedia needs a list of files");
  }
  Arguments command{"app add-media"};
  for (const Json& name : params["files"]) {
    const Path file = (Path(text_at(params, "folder")) / scalar_text(name)).lexically_normal();
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
      return bad_value(scalar_text(name), "there is no file " + display_path(file), "the path is relative to the flow");
    }
    command.words.push_back(file);
  }
  return [command](StepContext& context) -> Result<> {
    if (TRY(context.is_platform("web"))) {
      context.add_to_answer("! a page has no gallery");
      return {};
    }
    return context.act(command);
  };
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
      {"openBrowser", "link", "", plan_browser_link},
      {"addMedia", "files", "", plan_maestro_media},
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
