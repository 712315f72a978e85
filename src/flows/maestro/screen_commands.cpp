#include <re2/re2.h>

#include <random>

#include "base/text.hpp"
#include "flows/maestro/commands.hpp"
#include "flows/maestro/still_picture.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

const std::vector<std::string> k_maestro_directions = {"up", "down", "left", "right"};

bool is_vertical(size_t direction) {
  return direction < 2;
}

std::string format_millis(double milliseconds) {
  return fmt::format("{}ms", std::max(1, rounded(milliseconds)));
}

bool is_bare_point(const Json& selector) {
  return selector.contains("point") &&
         std::ranges::none_of(std::array{"text", "id", "css", "index", "below", "above", "leftOf", "rightOf", "childOf",
                                         "containsChild", "containsDescendants"},
                              [&](const char* key) { return selector.contains(key); });
}

/// Points the touch command at the selector's `point` if it has one, or else at the element that it matches.
Result<Arguments> aimed_command(StepContext& context, Arguments command, const Json& selector, bool optional) {
  const std::string point = text_param(selector, "point");
  if (is_bare_point(selector)) {
    command.words = {TRY(context.point_on_screen(point, TRY(context.screen())))};
    return command;
  }
  const SelectorMatch match = TRY(context.wait_for(selector, optional));
  if (!match.option.empty()) {
    return Arguments{"select", {match.target, match.option}};
  }
  command.words = {point.empty() ? match.target : TRY(point_in_element(point, match.frame, match.scale))};
  return command;
}

/// Runs the touch command on the selected element. If the element changes or is covered first, it is found again.
Result<> touch_selected(StepContext& context, const Arguments& command, const Json& params) {
  const Instant deadline = after(is_optional(params) ? k_maestro_optional_timeout : k_maestro_timeout);
  for (;; TRY(context.player.cancel().sleep(k_maestro_poll_interval))) {
    const Arguments aimed = TRY(aimed_command(context, command, params["selector"], is_optional(params)));
    Result<> touched = context.act(aimed);
    if (touched) {
      context.state.has_chosen_option = aimed.command == "select";
    }
    if (touched || touched.error().sent != Sent::no || !is_screen_failure(touched.error().code) || passed(deadline)) {
      return touched;
    }
  }
}

Result<MaestroWork> plan_touch(Arguments command, const Json& params) {
  const Json& selector = params["selector"];
  TRY(check_selector(selector));
  if (selector.contains("point")) {
    TRY(parse_maestro_point(text_param(selector, "point")));
  }
  const int times = rounded(TRY(number_param(selector, "repeat", 1)));
  if (selector.contains("waitToSettleTimeoutMs")) {
    const double timeout = std::min(30'000.0, TRY(number_param(selector, "waitToSettleTimeoutMs", 0)));
    command.options["--settle-timeout"] = {format_millis(timeout)};
  }
  const Millis delay(rounded(TRY(number_param(selector, "delay", 100))));
  return [command, params, times, delay](StepContext& context) -> Result<> {
    if (times < 2) {
      return touch_selected(context, command, params);
    }
    // Repeated taps go to a fixed point, since the element's text may change after each, as a counter's does.
    Json at_point = params["selector"];
    at_point.emplace("point", "50%,50%");
    const std::string point = TRY(aimed_command(context, command, at_point, is_optional(params))).words[0];
    for (int i = 1; i < times; ++i) {
      TRY(context.act({command.command, {point}, {{"--no-wait", {}}, {"--quiet", {}}}}));
      TRY(context.player.cancel().sleep(delay));
    }
    return context.act({command.command, {point}});
  };
}

Result<MaestroWork> plan_expectation(const Json& params, Json condition) {
  for (const char* key : {"visible", "notVisible"}) {
    if (condition.contains(key)) {
      TRY(check_selector(condition[key]));
    }
  }
  const Millis timeout(rounded(TRY(number_param(params, "timeout", static_cast<double>(k_maestro_timeout.count())))));
  return
      [condition = std::move(condition), timeout](StepContext& context) { return context.expect(condition, timeout); };
}

Result<MaestroWork> plan_wait_until(const Json& params) {
  if (!params.contains("visible") && !params.contains("notVisible")) {
    return fail(Code::bad_input, "extendedWaitUntil needs visible or notVisible");
  }
  return plan_expectation(params, params);
}

/// The date that Maestro would set in a date input, as YYYY-MM-DD, or nothing. It tries the year first, then the month.
std::string date_for_input(const std::string& text) {
  const auto iso_text = [](int year, unsigned month, unsigned day) {
    const bool exists = (std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day)).ok();
    return exists ? fmt::format("{:04}-{:02}-{:02}", year, month, day) : "";
  };
  int year = 0;
  unsigned first = 0;
  unsigned second = 0;
  std::string date;
  if (RE2::FullMatch(text, R"((\d{4})(\d\d)(\d\d))", &year, &first, &second) ||
      RE2::FullMatch(text, R"((\d{4})[-/](\d\d?)[-/](\d\d?))", &year, &first, &second)) {
    date = iso_text(year, first, second);
  }
  if (date.empty() && (RE2::FullMatch(text, R"((\d\d)(\d\d)(\d{4}))", &first, &second, &year) ||
                       RE2::FullMatch(text, R"((\d\d?)[-/](\d\d?)[-/](\d{4}))", &first, &second, &year))) {
    date = first <= 12 ? iso_text(year, first, second) : iso_text(year, second, first);
  }
  return date;
}

/// Maestro does not read back what it types, so neither a mismatched text nor a lack of focus fails the step.
Result<> type_text(StepContext& context, const std::string& text) {
  if (const std::string date = date_for_input(normalize_space(text));
      !date.empty() && TRY(context.is_platform("web"))) {
    if (const SelectorMatch field = TRY(context.find_once({{"focused", true}})); field.is_date_input) {
      return context.act({"web date", {field.target, date}});
    }
  }
  Result<> typed = text.empty() ? Result<>() : context.act({"type", {text}});
  if (!typed && typed.error().code == Code::no_focus && typed.error().sent == Sent::no) {
    typed = context.act({"type", {text}, {{"--blind", {}}}});
  }
  if (!typed && typed.error().code == Code::text_mismatch) {
    context.reply.typed_secret = true;  // The error does not say whether the text was a password.
    context.add_to_answer("! " + typed.error().message);
    return {};
  }
  return typed;
}

/// In `pattern`, `9` is a random digit, `a` a small letter and `A` a capital. Spaces and all from an `@` on are kept.
Result<MaestroWork> plan_random_text(const std::string& pattern) {
  return [pattern](StepContext& context) {
    std::random_device entropy;
    std::string text = pattern;
    for (char& c : std::span(text).first(std::min(text.find('@'), text.size()))) {
      if (c != ' ') {
        c = static_cast<char>(c == '9' ? '1' + entropy() % 9 : c + entropy() % 26);
      }
    }
    return type_text(context, text);
  };
}

template <char Pattern>
Result<MaestroWork> plan_random_characters(const Json& params) {
  return plan_random_text(std::string(std::clamp(rounded(TRY(number_param(params, "length", 8))), 1, 10'000), Pattern));
}

Result<> press_backspace(StepContext& context, int times) {
  for (int i = 1; i < times; ++i) {
    TRY(context.act({"button", {"backspace"}, {{"--no-wait", {}}, {"--quiet", {}}}}));
  }
  return context.act({"button", {"backspace"}});
}

/// Has the effect of `count` backspaces, which may move the focus, as between the boxes of a code. It takes fewer
/// keys: a field is emptied at once, and it stops when a backspace in an empty field has done nothing.
Result<> erase_text(StepContext& context, int count) {
  const Json focused = {{"focused", true}};
  for (SelectorMatch field = TRY(context.find_once(focused)); count > 0;) {
    const int length = field.field_length;
    if (length < 0 || length > count) {
      return press_backspace(context, count);
    }
    if (length > 1 && field.target.starts_with('@')) {
      TRY(context.try_act({"type", {""}, {{"--replace", {}}}}));
    } else {
      TRY(press_backspace(context, std::max(1, length)));
    }
    count -= std::max(1, length);
    const SelectorMatch before = std::exchange(field, TRY(context.find_once(focused)));
    if (field == before && length == 0) {
      break;
    }
  }
  return {};
}

Result<MaestroWork> plan_erase(const Json& params) {
  return [count = static_cast<int>(TRY(number_param(params, "charactersToErase", 50)))](StepContext& context) {
    return erase_text(context, count);
  };
}

Result<MaestroWork> plan_key(const Json& params) {
  static const std::map<std::string, std::string> buttons = {{"Enter", "enter"},
                                                             {"Backspace", "backspace"},
                                                             {"Back", "back"},
                                                             {"Home", "home"},
                                                             {"Lock", "lock"},
                                                             {"Power", "lock"},
                                                             {"Escape", "escape"},
                                                             {"Tab", "tab"},
                                                             {"Remote Dpad Up", "up"},
                                                             {"Remote Dpad Down", "down"},
                                                             {"Remote Dpad Left", "left"},
                                                             {"Remote Dpad Right", "right"}};
  static const std::map<std::string, std::string> android_key_codes = {{"Volume Up", "24"},
                                                                       {"Volume Down", "25"},
                                                                       {"Remote Dpad Center", "23"},
                                                                       {"Remote Menu", "82"},
                                                                       {"Remote Media Play Pause", "85"},
                                                                       {"Remote Media Stop", "86"},
                                                                       {"Remote Media Next", "87"},
                                                                       {"Remote Media Previous", "88"},
                                                                       {"Remote Media Rewind", "89"},
                                                                       {"Remote Media Fast Forward", "90"},
                                                                       {"Remote Button A", "96"},
                                                                       {"Remote Button B", "97"},
                                                                       {"TV Input", "178"},
                                                                       {"TV Input HDMI 1", "243"},
                                                                       {"TV Input HDMI 2", "244"},
                                                                       {"TV Input HDMI 3", "245"},
                                                                       {"Remote System Navigation Up", "280"},
                                                                       {"Remote System Navigation Down", "281"}};
  static const std::set<std::string> ios_keys = {"Enter", "Backspace", "Home", "Lock"};
  std::vector<std::string> names;
  for (const auto* keys : {&buttons, &android_key_codes}) {
    std::ranges::transform(*keys, std::back_inserter(names), [](const auto& key) { return key.first; });
  }
  return [name = names[TRY(choice_param(params, "key", names))]](StepContext& context) -> Result<> {
    if (!ios_keys.contains(name) && TRY(context.is_platform("ios"))) {
      context.add_to_answer(fmt::format("! {} does nothing on iOS, as in Maestro", name));
      return {};
    }
    return context.act(buttons.contains(name) ? Arguments{"button", {buttons.at(name)}}
                                              : Arguments{"android key", {android_key_codes.at(name)}});
  };
}

/// iOS has no key that hides the keyboard, but on most screens a short swipe in one of these directions does.
Result<std::vector<Arguments>> ways_to_hide_keyboard(StepContext& context) {
  if (TRY(context.is_platform("android"))) {
    return std::vector<Arguments>{{"button", {"back"}}};
  }
  const Rect screen = TRY(context.screen());
  const std::string middle = TRY(context.point_on_screen("50%,50%", screen));
  std::vector<Arguments> swipes;
  for (const char* end : {"50%,47%", "47%,50%"}) {
    swipes.push_back({"swipe", {middle, TRY(context.point_on_screen(end, screen))}, {{"--duration", {"50ms"}}}});
  }
  swipes.push_back({"swipe", {"down", "30"}});
  return swipes;
}

Result<> hide_keyboard(StepContext& context) {
  const auto is_keyboard_visible = [&]() -> Result<bool> {
    return flag_at(TRY(context.player.run({"keyboard-state"})).data, "visible");
  };
  if (!TRY(is_keyboard_visible())) {
    return {};
  }
  for (const Arguments& command : TRY(ways_to_hide_keyboard(context))) {
    TRY(context.try_act(command));
    if (!TRY(is_keyboard_visible())) {
      return {};
    }
  }
  return fail(Code::assertion_failed, "the keyboard is still there", "tap a plain text instead");
}

Result<MaestroWork> plan_maestro_swipe(const Json& params) {
  const std::string duration = format_millis(TRY(number_param(params, "duration", 400)));
  size_t direction = 0;
  if (params.contains("direction")) {
    direction = TRY(choice_param(params, "direction", k_maestro_directions));
  } else {
    TRY(parse_maestro_point(text_param(params, "start")));
    TRY(parse_maestro_point(text_param(params, "end")));
  }
  if (params.contains("from")) {
    TRY(check_selector(params["from"]));
  }
  return [=](StepContext& context) -> Result<> {
    const std::array starts = {TRY(context.is_platform("ios")) ? "50%,90%" : "50%,50%", "50%,20%", "90%,50%",
                               "10%,50%"};
    constexpr std::array ends = {"50%,10%", "50%,90%", "10%,50%", "90%,50%"};
    const Rect screen = TRY(context.screen());
    std::string start = TRY(context.point_on_screen(text_param(params, "start", starts.at(direction)), screen));
    std::string end = TRY(context.point_on_screen(text_param(params, "end", ends.at(direction)), screen));
    if (params.contains("from")) {
      const SelectorMatch match = TRY(context.wait_for(params["from"], is_optional(params)));
      start = TRY(
          point_in_element(text_param(params["from"], "point", "50%,50%"), match.frame.intersect(screen), match.scale));
      const std::vector<std::string> from = split(start, ',');
      const std::vector<std::string> to = split(end, ',');
      end = is_vertical(direction) ? from[0] + "," + to[1] : to[0] + "," + from[1];
    }
    return context.act({"swipe", {start, end}, {{"--duration", {duration}}}});
  };
}

/// Scrolls once. At the end of a list it pauses instead, since more rows may be loading.
Result<> scroll_step(StepContext& context, const std::string& direction, const std::string& distance) {
  const Result<Reply> moved = context.player.run({"scroll", {direction, distance}, {{"--quiet", {}}}});
  if (!moved && !is_screen_failure(moved.error().code)) {
    return Failure(moved.error());
  }
  return moved && flag_at(moved->data, "changed") ? Result<>() : context.player.cancel().sleep(k_maestro_poll_interval);
}

/// How far to scroll for more of an element that is partly in view, without losing its other end.
std::string distance_to_reveal(const SelectorMatch& match, size_t direction) {
  const Rect& frame = match.frame;
  const Rect& screen = match.screen;
  const std::array rooms = {screen.bottom() - frame.bottom(), frame.y - screen.y, screen.right() - frame.right(),
                            frame.x - screen.x};
  const double room = rooms.at(direction);
  const double usual_step = (is_vertical(direction) ? screen.height : screen.width) / 5;
  return room >= 1 && room < usual_step ? std::to_string(static_cast<int>(room)) : "20%";
}

/// Scrolls until `wanted_share` of the element can be seen. At the end of the list or of the time, less will do if it
/// would for Maestro, which ignores covers, and rounds any share under 100% down to 0.
Result<SelectorMatch> scroll_into_view(StepContext& context, const Json& selector, size_t direction,
                                       double wanted_share, Millis timeout) {
  const Instant deadline = after(timeout);
  std::optional<SelectorMatch> previous;
  for (;;) {
    SelectorMatch match = TRY(context.find_once(selector));
    const bool is_out_of_time = previous && passed(deadline);
    const bool satisfies_maestro = match.found && (wanted_share < 1 || match.share_on_screen > 0.999);
    if (satisfies_maestro &&
        (match.visible_share >= std::min(wanted_share, 0.98) || match == previous || is_out_of_time)) {
      return match;
    }
    if (is_out_of_time && match.found) {
      return fail(Code::not_found,
                  fmt::format("only {}% of {} is on the screen", static_cast<int>(match.share_on_screen * 100),
                              match.description),
                  "if that is enough, lower visibilityPercentage");
    }
    if (is_out_of_time) {
      return nothing_matches(selector, match);
    }
    TRY(scroll_step(context, k_maestro_directions[direction],
                    match.found ? distance_to_reveal(match, direction) : "50%"));
    previous = std::move(match);
  }
}

Result<MaestroWork> plan_scroll_until(const Json& params) {
  const Json& selector = member(params, "element");
  TRY(check_selector(selector));
  const size_t direction = TRY(choice_param(params, "direction", k_maestro_directions, "down"));
  const bool has_negative_timeout = parse_number(text_param(params, "timeout")).value_or(0) < 0;
  const Millis timeout(rounded(TRY(number_param(has_negative_timeout ? Json() : params, "timeout", 20'000))));
  const double wanted_share = TRY(number_param(params, "visibilityPercentage", 100)) / 100;
  return [=, should_centre = flag_param(params, "centerElement")](StepContext& context) -> Result<> {
    const SelectorMatch match = TRY(scroll_into_view(context, selector, direction, wanted_share, timeout));
    const Point offset = match.frame.centre() - match.screen.centre();
    const double axis_offset = is_vertical(direction) ? offset.y : offset.x;
    const double remaining = direction % 2 == 0 ? -axis_offset : axis_offset;  // Up and left have the even indexes.
    if (should_centre && remaining > 40) {
      return scroll_step(context, k_maestro_directions[direction], std::to_string(rounded(remaining)));
    }
    return {};
  };
}

Result<MaestroWork> plan_copy(const Json& params) {
  TRY(check_selector(params["selector"]));
  return [params](StepContext& context) -> Result<> {
    const SelectorMatch match = TRY(context.wait_for(params["selector"], is_optional(params)));
    context.state.scripts.copied_text = match.text;
    context.add_to_answer(match.description);
    return {};
  };
}

Result<MaestroWork> plan_animation_wait(const Json& params) {
  const double timeout = std::min(TRY(number_param(params, "timeout", 15'000)), 600'000.0);
  return [timeout](StepContext& context) -> Result<> {
    const Instant deadline = after(Millis(rounded(timeout)));
    TRY(context.try_act({"diff", {}, {{"--settle-timeout", {format_millis(timeout)}}}}));
    while (!TRY(context.player.client().call(is_picture_still)).output) {
      if (passed(deadline)) {
        context.add_to_answer("! the picture is still changing");
        break;
      }
    }
    return {};
  };
}

}  // namespace

std::vector<MaestroCommand> maestro_screen_commands() {
  using Plan = Result<MaestroWork>;
  const auto random_name = [](const Json& /*params*/) { return plan_random_text("Aaaaaaa"); };
  return {
      {"tapOn", "selector", "", [](const Json& params) { return plan_touch({"tap"}, params); }},
      {"doubleTapOn", "selector", "", [](const Json& params) { return plan_touch({"double-tap"}, params); }},
      {"longPressOn", "selector", "",
       [](const Json& params) {
         return plan_touch({"long-press", {}, {{"--duration", {"3s"}}}}, params);
       }},
      {"assertVisible", "selector", "",
       [](const Json& params) {
         return plan_expectation(params, {{"visible", params["selector"]}});
       }},
      {"assertNotVisible", "selector", "",
       [](const Json& params) {
         return plan_expectation(params, {{"notVisible", params["selector"]}});
       }},
      {"assertTrue", "condition", "",
       [](const Json& params) {
         return plan_expectation(params, {{"true", member(params, "condition")}});
       }},
      {"extendedWaitUntil", "", "visible notVisible timeout", plan_wait_until},
      {"waitForAnimationToEnd", "", "timeout", plan_animation_wait},
      {"inputText", "text", "id",
       [](const Json& params) -> Plan {
         return [text = text_param(params, "text")](StepContext& context) { return type_text(context, text); };
       }},
      {"pasteText", "", "",
       [](const Json& /*params*/) -> Plan {
         return [](StepContext& context) { return type_text(context, context.state.scripts.copied_text); };
       }},
      {"setClipboard", "text", "",
       [](const Json& params) -> Plan {
         return [text = text_param(params, "text")](StepContext& context) {
           context.state.scripts.copied_text = text;
           context.reply.typed_secret = true;  // It may be pasted into a password field.
           return Result<>();
         };
       }},
      {"copyTextFrom", "selector", "", plan_copy},
      {"inputRandomText", "length", "", plan_random_characters<'a'>},
      {"inputRandomNumber", "length", "", plan_random_characters<'9'>},
      {"inputRandomEmail", "", "", [](const Json& /*params*/) { return plan_random_text("aaaaaaaaaa@example.com"); }},
      {"inputRandomPersonName", "", "", [](const Json& /*params*/) { return plan_random_text("Aaaaa Aaaaaaa"); }},
      {"inputRandomCityName", "", "", random_name},
      {"inputRandomCountryName", "", "", random_name},
      {"inputRandomColorName", "", "", random_name},
      {"eraseText", "charactersToErase", "", plan_erase},
      {"pressKey", "key", "", plan_key},
      {"back", "", "",
       [](const Json& /*params*/) {
         return plan_key({{"key", "Back"}});
       }},
      {"hideKeyboard", "", "", [](const Json& /*params*/) -> Plan { return hide_keyboard; }},
      {"scroll", "", "",
       [](const Json& /*params*/) -> Plan {
         return [](StepContext& context) { return context.try_act({"scroll", {"down", "50%"}}); };
       }},
      {"scrollUntilVisible", "",
       "element direction timeout speed visibilityPercentage centerElement waitToSettleTimeoutMs", plan_scroll_until},
      {"swipe", "", "direction start end from duration waitToSettleTimeoutMs", plan_maestro_swipe},
  };
}

}  // namespace tapsight
