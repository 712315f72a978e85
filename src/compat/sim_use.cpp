#include "base/text.hpp"
#include "compat/aliases.hpp"
#include "platforms/registry.hpp"
#include "verbs/common/targets.hpp"

namespace tapsight {
namespace {

Result<std::optional<Millis>> take_delay(const Rewriting& line, const std::string& option) {
  TRY(line.arguments.check(time_option(option, "")));
  return parse_duration(line.take(option).value_or(""));
}

Result<> rewrite_common_flags(Rewriting& line) {
  Arguments& arguments = line.arguments;
  if (line.becomes != "session" && arguments.has("--udid")) {
    TRY(arguments.refuse_with("--udid", {"--device"}));
    line.set("--device", line.take("--udid"));
  }
  if (line.becomes != "devices" && arguments.options.contains("--platform")) {
    TRY(arguments.check(choice_option("--platform", "NAME", "", platform_names())));
    arguments.platform = line.take("--platform").value_or("");
  }
  arguments.pre_delay = TRY(take_delay(line, "--pre-delay"));
  arguments.post_delay = TRY(take_delay(line, "--post-delay"));
  return {};
}

Result<> rewrite_ui(Rewriting& line) {
  line.becomes = line.arguments.has("--point") ? "describe" : line.becomes;
  return {};
}

Result<> rewrite_describe_ui(Rewriting& line) {
  if (!line.arguments.has("--point") && !line.arguments.has("--format")) {
    line.set("--format", "sim-use");
  }
  return rewrite_ui(line);
}

Result<> check_coordinate_space(Rewriting& line) {
  const std::string space = line.take("--coordinate-space").value_or("ui");
  if (space != "ui") {
    return fail(Code::usage,
                fmt::format("--coordinate-space {} cannot apply: points are always as the user sees the screen",
                            escape(cut(space, 20))),
                "leave it out; in portrait the two are the same");
  }
  return {};
}

Result<> rewrite_tap(Rewriting& line) {
  if (line.arguments.has("--finger-distance")) {
    line.set("--second-at", fmt::format("+{},0", TRY(line.take_number("--finger-distance", {0, 1, 1e4}))));
  }
  if (const std::optional<std::string> second = TRY(line.take_point("--x2", "--y2"))) {
    line.set("--second-at", second);
  }
  // Only sim-use's `android tap` accepts several selectors at once.
  const auto is_given = [&](const Option& option) {
    return option.type == Type::selector && option.value == "TEXT" && line.arguments.has(std::string(option.name));
  };
  if (line.arguments.platform == "android" && std::ranges::count_if(target_options(), is_given) > 1) {
    line.set("--match-all");
  }
  return check_coordinate_space(line);
}

Result<> rewrite_swipe(Rewriting& line) {
  for (const auto& [option, synonym] : {std::pair<std::string, std::string>{"--from", "--start"}, {"--to", "--end"}}) {
    line.move_to_word(option);
    TRY(line.move_point_to_word(synonym + "-x", synonym + "-y"));
    TRY(line.move_point_to_word(option + "-x", option + "-y"));
  }
  return check_coordinate_space(line);
}

Result<> rewrite_step_time(Rewriting& line) {
  if (line.arguments.has("--step-ms")) {
    const double steps = TRY(line.take_number("--steps", {10, 1, 1000}));
    line.set("--duration", fmt::format("{}ms", steps * TRY(line.take_number("--step-ms", {0, 1, 10000}))));
    line.set("--steps", fmt::format("{}", steps));
  }
  return {};
}

Result<> rewrite_multi_touch(Rewriting& line) {
  for (const char* suffix : {"1", "1-end", "2", "2-end"}) {
    TRY(line.move_point_to_word(fmt::format("--x{}", suffix), fmt::format("--y{}", suffix)));
  }
  return rewrite_step_time(line);
}

Result<> rewrite_gesture(Rewriting& line) {
  if (const auto centre = TRY(line.take_point("--center-x", "--center-y"))) {
    line.set("--point", centre);
  }
  if (line.arguments.has("--screen-width") || line.arguments.has("--screen-height")) {
    const double width = TRY(line.take_number("--screen-width", {0, 1, 1e4}));
    const double height = TRY(line.take_number("--screen-height", {0, 1, 1e4}));
    line.set("--region", fmt::format("0,0,{}x{}", width, height));
  }
  return rewrite_step_time(line);
}

Result<> rewrite_paste(Rewriting& line) {
  const std::optional<std::string> point = TRY(line.take_point("--target-x", "--target-y"));
  const std::optional<std::string> id = line.take("--target-id");
  if (point || id) {
    TRY(line.arguments.refuse({"--in"}, "together with a --target"));
    line.set("--in", id ? "id=" + *id : point);
  }
  return point && id ? line.arguments.misuse("the target is named in more than one way") : Result<>();
}

Result<> rewrite_button(Rewriting& line) {
  const std::string name = line.arguments.words.empty() ? "" : line.arguments.words[0];
  if (name == "side-button" || name == "siri" || name == "apple-pay" || line.arguments.has("--duration")) {
    line.becomes = "ios button";
  }
  return {};
}

Result<> rewrite_stream(Rewriting& line) {
  if (line.arguments.text("--format") == "h264") {
    return fail(Code::usage, "--format h264 cannot apply: frames are JPEG",
                "tapsight stream-video | ffmpeg -f mjpeg -i - -f h264 -");
  }
  if (line.arguments.text("--format") == "ffmpeg") {
    line.take("--format");
  }
  return {};
}

Result<> rewrite_android_scroll(Rewriting& line) {
  if (line.arguments.has("--direction")) {
    line.move_to_word("--direction");
    line.arguments.words.push_back(line.take("--distance").value_or("800px"));
  }
  return {};
}

Result<> rewrite_batch(Rewriting& line) {
  if (line.arguments.has("--step")) {
    TRY(line.arguments.expect_no_words());
    line.arguments.words = line.arguments.texts("--step");
    line.take("--step");
  }
  return {};
}

Result<> rewrite_list_simulators(Rewriting& line) {
  line.set("--all");
  line.set("--platform", "ios");
  return {};
}

}  // namespace

std::string environment_value_or_alias(const char* name) {
  std::string value = environment_value(name);
  for (const auto& [own_name, alias] : {std::pair<std::string_view, const char*>{"TAPSIGHT_DEVICE", "SIM_USE_DEVICE"},
                                        {"TAPSIGHT_DEVICE", "SIM_USE_UDID"},
                                        {"TAPSIGHT_NO_DAEMON", "SIM_USE_NO_DAEMON"}}) {
    if (value.empty() && own_name == name) {
      value = environment_value(alias);
    }
  }
  return value;
}

std::vector<Alias> sim_use_aliases() {
  const Flag x = renamed("--x", "X", "-x");
  const Flag y = renamed("--y", "Y", "-y");
  const Flag space_flag = custom("--coordinate-space", "ui");
  const std::vector<Flag> ui_flags = {custom("--point", "X,Y"), ignored("--no-raw"),
                                      renamed("--include-offscreen", "", "--all")};
  const Flag delta = renamed("--delta", "LENGTH", "--step-length");
  const auto with_custom_flags = [](std::initializer_list<const char*> names, std::vector<Flag> flags) {
    std::ranges::transform(names, std::back_inserter(flags), [](const char* name) { return custom(name, "VALUE"); });
    return flags;
  };
  // Flows that were recorded by earlier releases have --second-finger in place of --second-at.
  const std::vector<Flag> press_flags = with_custom_flags(
      {"--x2", "--y2", "--finger-distance"},
      {x, y, renamed("--second-finger", "X,Y", "--second-at"), ignored("--poll-interval", "TIME"), space_flag});
  constexpr std::string_view k_no_menu = "it pastes by a key, and opens no menu";
  return {
      {"*", "", "", with_custom_flags({"--udid", "--platform", "--pre-delay", "--post-delay"}, {}),
       rewrite_common_flags},
      {"describe-ui", "", "ui", ui_flags, rewrite_describe_ui},
      {"ui", "", "ui", ui_flags, rewrite_ui},
      {"tap", "", "tap", press_flags, rewrite_tap},
      {"long-press", "", "long-press", press_flags, rewrite_tap},
      {"swipe", "", "swipe",
       with_custom_flags({"--from", "--to", "--start-x", "--start-y", "--end-x", "--end-y", "--from-x", "--from-y",
                          "--to-x", "--to-y"},
                         {delta, space_flag}),
       rewrite_swipe},
      {"touch", "", "touch", {x, y, renamed("--delay", "TIME", "--duration"), space_flag}, check_coordinate_space},
      {"multi-touch", "", "multi-touch",
       with_custom_flags({"--x1", "--y1", "--x2", "--y2", "--x1-end", "--y1-end", "--x2-end", "--y2-end"},
                         {custom("--step-ms", "MS")}),
       rewrite_multi_touch},
      {"gesture", "", "gesture",
       with_custom_flags({"--center-x", "--center-y", "--screen-width", "--screen-height"},
                         {delta, custom("--step-ms", "MS")}),
       rewrite_gesture},
      {"type", "", "type", {renamed("--clear", "", "--replace")}},
      {"paste", "", "paste",
       with_custom_flags({"--target-id", "--target-x", "--target-y"},
                         {ignored("--via-menu"), refused("--long-press-duration", "TIME", k_no_menu),
                          refused("--menu-timeout", "TIME", k_no_menu)}),
       rewrite_paste},
      {"button", "side-button|siri|apple-pay", "button", {custom("--duration", "TIME")}, rewrite_button},
      {"stream-video", "", "stream-video", {custom("--format", "ffmpeg")}, rewrite_stream},
      {"app-state", "", "app-state", {as_word("--bundle-id", "APP")}},
      {"list-simulators", "", "devices", {}, rewrite_list_simulators},
      {"daemon", "stop", "daemon", {ignored("--timeout", "TIME")}},
      {"android init", "", "android init", {refused("--apk-path", "FILE", "nothing is installed on the device")}},
      {"android press", "NAME", "button"},
      {"android scroll",
       "",
       "scroll",
       {custom("--direction", "NAME"), custom("--distance", "LENGTH"), renamed("--center", "X,Y", "--in"),
        ignored("--duration", "TIME")},
       rewrite_android_scroll},
      {"batch",
       "",
       "batch",
       {{repeated({"--step", "STEP"})},
        ignored("--ax-cache", "KIND"),
        ignored("--type-submission", "KIND"),
        ignored("--type-chunk-size", "COUNT"),
        ignored("--poll-interval", "TIME")},
       rewrite_batch},
      {"ios button", "NAME", "ios button"},
      {"ios rotate", "NAME", "orientation"},
  };
}

}  // namespace tapsight
