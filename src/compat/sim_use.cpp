
#include "base/text.hpp"
#include "compat/aliases.hpp"

namespace tapsight {
namespace {

Result<> name_device(Rewriting& line) {
  if (line.becomes != "session" && line.arguments.has("--udid")) {
    TRY(line.arguments.refuse({"--device"}, "beside --udid"));
    line.set("--device", line.take("--udid"));
  }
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

Result<> check_space(Rewriting& line) {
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
  if (const std::optional<std::string> second = TRY(line.take_point("--x2", "--y2"))) {
    line.set("--second-finger", second);
  }
  return check_space(line);
}

Result<> rewrite_swipe(Rewriting& line) {
  for (const auto& [whole, x, y] : {std::array{"--from", "--start-x", "--start-y"}, {"--to", "--end-x", "--end-y"}}) {
    line.to_word(whole);
    const std::optional<std::string> short_form = TRY(line.take_point(x, y));
    const std::optional<std::string> long_form =
        TRY(line.take_point(whole + std::string("-x"), whole + std::string("-y")));
    for (const auto& point : {short_form, long_form}) {
      if (point) {
        line.arguments.words.push_back(*point);
      }
    }
  }
  return check_space(line);
}

Result<> time_the_steps(Rewriting& line) {
  if (line.arguments.has("--step-ms")) {
    const double steps = TRY(line.take_number("--steps", {10, 1, 1000}));
    line.set("--duration", fmt::format("{}ms", steps * TRY(line.take_number("--step-ms", {0, 1, 10000}))));
    line.set("--steps", fmt::format("{}", steps));
  }
  return {};
}

Result<> rewrite_multi_touch(Rewriting& line) {
  for (const char* place : {"1", "1-end", "2", "2-end"}) {
    if (const auto point = TRY(line.take_point(fmt::format("--x{}", place), fmt::format("--y{}", place)))) {
      line.arguments.words.push_back(*point);
    }
  }
  return time_the_steps(line);
}

Result<> rewrite_gesture(Rewriting& line) {
  if (const auto centre = TRY(line.take_point("--center-x", "--center-y"))) {
    line.set("--point", centre);
  }
  return time_the_steps(line);
}

Result<> rewrite_paste(Rewriting& line) {
  const std::optional<std::string> point = TRY(line.take_point("--target-x", "--target-y"));
  const std::optional<std::string> id = line.take("--target-id");
  if (point || id) {
    TRY(line.arguments.refuse({"--in"}, "beside a --target"));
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
    line.to_word("--direction");
    line.arguments.words.push_back(line.take("--distance").value_or("800px"));
  }
  return {};
}

Result<> list_simulators(Rewriting& line) {
  line.set("--all");
  line.set("--platform", "ios");
  return {};
}

}  // namespace

std::vector<Alias> sim_use_aliases() {
  const Flag x = renamed("--x", "X", "-x");
  const Flag y = renamed("--y", "Y", "-y");
  const Flag space = own("--coordinate-space", "ui");
  const std::vector<Flag> looking = {own("--point", "X,Y"), met("--no-raw"),
                                     renamed("--include-offscreen", "", "--all")};
  const std::vector<Flag> pressing = {
      x,    y, own("--x2", "X"), own("--y2", "Y"), own("--finger-distance", "LENGTH"), met("--poll-interval", "TIME"),
      space};
  const auto points = [](std::initializer_list<const char*> names, std::vector<Flag> flags) {
    std::ranges::transform(names, std::back_inserter(flags), [](const char* name) { return own(name, "PLACE"); });
    return flags;
  };
  constexpr std::string_view k_no_menu = "it pastes by a key, and opens no menu";
  return {
      {"*", "", "", {own("--udid", "ID"), own("--pre-delay", "TIME"), own("--post-delay", "TIME")}, name_device},
      {"describe-ui", "", "ui", looking, rewrite_describe_ui},
      {"ui", "", "ui", looking, rewrite_ui},
      {"tap", "", "tap", pressing, rewrite_tap},
      {"long-press", "", "long-press", pressing, rewrite_tap},
      {"swipe", "", "swipe",
       points({"--from", "--to", "--start-x", "--start-y", "--end-x", "--end-y", "--from-x", "--from-y", "--to-x",
               "--to-y"},
              {own("--delta", "LENGTH"), space}),
       rewrite_swipe},
      {"touch", "", "touch", {x, y, renamed("--delay", "TIME", "--duration"), space}, check_space},
      {"multi-touch", "", "multi-touch",
       points({"--x1", "--y1", "--x2", "--y2", "--x1-end", "--y1-end", "--x2-end", "--y2-end"},
              {own("--step-ms", "MS")}),
       rewrite_multi_touch},
      {"gesture", "", "gesture",
       points({"--center-x", "--center-y", "--screen-width", "--screen-height"},
              {own("--delta", "LENGTH"), own("--step-ms", "MS")}),
       rewrite_gesture},
      {"type", "", "type", {renamed("--clear", "", "--replace")}},
      {"paste", "", "paste",
       points({"--target-id", "--target-x", "--target-y"},
              {met("--via-menu"), refused("--long-press-duration", "TIME", k_no_menu),
               refused("--menu-timeout", "TIME", k_no_menu)}),
       rewrite_paste},
      {"button", "side-button|siri|apple-pay", "button", {own("--duration", "TIME")}, rewrite_button},
      {"stream-video", "", "stream-video", {own("--format", "ffmpeg")}, rewrite_stream},
      {"app-state",
       "",
       "app-state",
       {own("--bundle-id", "APP")},
       [](Rewriting& line) {
         line.to_word("--bundle-id");
         return Result<>();
       }},
      {"list-simulators", "", "devices", {}, list_simulators},
      {"daemon", "stop", "daemon", {met("--timeout", "TIME")}},
      {"android init", "", "android init", {refused("--apk-path", "FILE", "nothing is installed on the device")}},
      {"android press", "NAME", "button"},
      {"android scroll",
       "",
       "scroll",
       {own("--direction", "NAME"), own("--distance", "LENGTH"), renamed("--center", "X,Y", "--in"),
        met("--duration", "TIME")},
       rewrite_android_scroll},
      {"batch",
       "",
       "batch",
       {{repeated({"--step", "STEP"})},
        met("--ax-cache", "KIND"),
        met("--type-submission", "KIND"),
        met("--type-chunk-size", "COUNT"),
        met("--poll-interval", "TIME")}},
      {"ios button", "NAME", "ios button"},
      {"ios rotate", "NAME", "orientation"},
  };
}

}  // namespace tapsight
