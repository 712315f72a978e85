#include <random>

#include "base/text.hpp"
#include "flows/maestro/commands.hpp"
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

/// The target for a touch: the selector's `point` if it has one, or else the element that it matches.
Result<std::string> touch_target(StepContext& context, const Json& selector, bool optional) {
  if (is_bare_point(selector)) {
    return context.point_in(text_param(selector, "point"), TRY(context.screen()));
  }
  const SelectorMatch match = TRY(context.wait_for(selector, optional));
  return selector.contains("point") ? context.point_in(text_param(selector, "point"), match.frame) : match.target;
}

/// Runs the touch command on the selected element. If the element changes or is covered first, it is found again.
Result<> touch_selected(StepContext& context, Arguments command, const Json& params) {
  const Instant deadline = after(is_optional(params) ? k_maestro_optional_timeout : k_maestro_timeout);
  for (;; TRY(context.player.cancel().sleep(k_maestro_poll_interval))) {
    const std::string target = TRY(touch_target(context, params["selector"], is_optional(params)));
    command.words = {target};
    Result<> touched = context.act(command);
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
    const Json& selector = params["selector"];
    const Rect box =
        is_bare_point(selector) ? TRY(context.screen()) : TRY(context.wait_for(selector, is_optional(params))).frame;
    const std::string point = TRY(context.point_in(text_param(selector, "point", "50%,50%"), box));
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

/// Maestro does not read back what it types, so neither a mismatched text nor a lack of focus fails the step.
Result<> type_text(StepContext& context, const std::string& text) {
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

Result<MaestroWork> plan_erase(const Json& params) {
  return [max_count = static_cast<size_t>(TRY(number_param(params, "charactersToErase", 50)))](
             StepContext& context) -> Result<> {
    const SelectorMatch field = TRY(context.find_once({{"focused", true}}));
    const size_t length = field.found ? count_characters(field.text) : max_count;
    if (length > 0 && length <= max_count && field.target.starts_with('@')) {
      return context.try_act({"type", {""}, {{"--replace", {}}}});
    }
    const size_t presses = std::min(length, max_count);
    for (size_t i = 1; i < presses; ++i) {
      TRY(context.act({"button", {"backspace"}, {{"--no-wait", {}}, {"--quiet", {}}}}));
    }
    return presses == 0 ? Result<>() : context.act({"button", {"backspace"}});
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
                                                                       {"Remote Media Fast Forward", "90"}};
  std::vector<std::string> names;
  for (const auto* keys : {&buttons, &android_key_codes}) {
    std::ranges::transform(*keys, std::back_inserter(names), [](const auto& key) { return key.first; });
  }
  const std::string& name = names[TRY(choice_param(params, "key", names))];
  return command_work(buttons.contains(name) ? Arguments{"button", {buttons.at(name)}}
                                             : Arguments{"android key", {android_key_codes.at(name)}});
}

Result<> hide_keyboard(StepContext& context) {
  const auto is_keyboard_visible = [&]() -> Result<bool> {
    return flag_at(TRY(context.player.run({"keyboard-state"})).data, "visible");
  };
  if (!TRY(is_keyboard_visible())) {
    return {};
  }
  // iOS has no key that hides the keyboard, but on most screens a short drag does.
  TRY(context.try_act(TRY(context.is_platform("android")) ? Arguments{"button", {"back"}}
                                                          : Arguments{"swipe", {"down", "30"}}));
  if (TRY(is_keyboard_visible())) {
    return fail(Code::assertion_failed, "the keyboard is still there", "tap a plain text instead");
  }
  return {};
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
    constexpr std::array starts = {"50%,50%", "50%,20%", "90%,50%", "10%,50%"};
    constexpr std::array ends = {"50%,10%", "50%,90%", "10%,50%", "90%,50%"};
    const Rect screen = TRY(context.screen());
    std::string start = TRY(context.point_in(text_param(params, "start", starts.at(direction)), screen));
    std::string end = TRY(context.point_in(text_param(params, "end", ends.at(direction)), screen));
    if (params.contains("from")) {
      const Rect frame = TRY(context.wait_for(params["from"], is_optional(params))).frame;
      start = TRY(context.point_in(text_param(params["from"], "point", "50%,50%"), frame.intersect(screen)));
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
  context.state.last_input = Clock::now();
  if (!moved && !is_screen_failure(moved.error().code)) {
    return Failure(moved.error());
  }
  return moved && flag_at(moved->data, "changed") ? Result<>() : context.player.cancel().sleep(k_maestro_poll_interval);
}

Result<MaestroWork> plan_scroll_until(const Json& params) {
  const Json& selector = member(params, "element");
  TRY(check_selector(selector));
  const size_t direction = TRY(choice_param(params, "direction", k_maestro_directions, "down"));
  const Millis timeout(rounded(TRY(number_param(params, "timeout", 20'000))));
  const double min_share = std::min(TRY(number_param(params, "visibilityPercentage", 100)) / 100, 0.98);
  return [=, should_centre = flag_at(params, "centerElement")](StepContext& context) -> Result<> {
    const Instant deadline = after(timeout);
    SelectorMatch previous;
    SelectorMatch match = TRY(context.find_once(selector));
    while (!match.found || (match.visible_share < min_share && match != previous)) {
      if (passed(deadline)) {
        return context.wait_for(selector, false, 0ms).map([](const SelectorMatch& /*partly_visible*/) {});
      }
      TRY(scroll_step(context, k_maestro_directions[direction], match.found ? "20%" : "50%"));
      previous = match;
      match = TRY(context.find_once(selector));
    }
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
  const std::string timeout = format_millis(std::min(TRY(number_param(params, "timeout", 15'000)), 600'000.0));
  return [timeout](StepContext& context) { return context.try_act({"diff", {}, {{"--settle-timeout", {timeout}}}}); };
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
         return plan_touch({"long-press", {}, {{"--duration", {"1500ms"}}}}, params);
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
       [](const Json& /*params*/) -> Plan {
         return command_work({"button", {"back"}});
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
