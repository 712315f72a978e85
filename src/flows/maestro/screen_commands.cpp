#include <random>

#include "base/text.hpp"
#include "flows/maestro/commands.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

const std::vector<std::string> k_maestro_directions = {"up", "down", "left", "right"};

std::string as_time(double milliseconds) {
  return fmt::format("{}ms", std::max(1, rounded(milliseconds)));
}

bool is_optional(const Json& given) {
  return flag_at(given, "optional") || flag_at(member(given, "selector"), "optional");
}

bool is_only_a_point(const Json& selector) {
  return selector.contains("point") &&
         std::ranges::none_of(std::array{"text", "id", "css", "index", "below", "above", "leftOf", "rightOf", "childOf",
                                         "containsChild", "containsDescendants"},
                              [&](const char* key) { return selector.contains(key); });
}

/// Where a selector's touch goes: the element's own target, or its `point`.
Result<std::string> touch_target(Stage& stage, const Json& selector, bool optional) {
  if (is_only_a_point(selector)) {
    return stage.point_in(word_at(selector, "point"), TRY(stage.screen()));
  }
  const Json found = TRY(stage.find(selector, optional)).data;
  return selector.contains("point") ? stage.point_in(word_at(selector, "point"), found.at("frame"))
                                    : text_at(found, "target");
}

/// An element that changes or is covered between the look and the touch gets no touch, and is looked for again.
Result<> touch_selected(Stage& stage, std::vector<std::string> words, const Json& given) {
  const Instant deadline = after(is_optional(given) ? k_optional_maestro_wait : k_maestro_wait);
  for (words.emplace_back();; TRY(stage.player.cancel().sleep(k_maestro_poll))) {
    words.back() = TRY(touch_target(stage, given["selector"], is_optional(given)));
    const Result<Reply> touched = stage.act(words);
    if (touched || touched.error().sent != Sent::no || exit_status(touched.error().code) != 1 || passed(deadline)) {
      return touched.map([](const Reply& /*said*/) {});
    }
  }
}

Result<MaestroWork> plan_touch(std::vector<std::string> words, const Json& given) {
  const Json& selector = given["selector"];
  TRY(check_selector(selector));
  if (selector.contains("point")) {
    TRY(read_maestro_point(word_at(selector, "point")));
  }
  const int times = rounded(TRY(amount_at(selector, "repeat", 1)));
  if (selector.contains("waitToSettleTimeoutMs")) {
    words.push_back("--settle-timeout=" +
                    as_time(std::min(30'000.0, TRY(amount_at(selector, "waitToSettleTimeoutMs", 0)))));
  }
  const Millis delay(rounded(TRY(amount_at(selector, "delay", 100))));
  return [words, given, times, delay](Stage& stage) -> Result<> {
    if (times < 2) {
      return touch_selected(stage, words, given);
    }
    // The element may read differently after each tap, as a counter does.
    const Json& selector = given["selector"];
    const Rect box = is_only_a_point(selector)
                         ? TRY(stage.screen())
                         : TRY(stage.find(selector, is_optional(given))).data.at("frame").get<Rect>();
    const std::string point = TRY(stage.point_in(word_at(selector, "point", "50%,50%"), box));
    for (int i = 1; i <= times; ++i) {
      TRY(stage.player.cancel().sleep(i == 1 ? 0ms : delay));
      TRY(stage.act(i < times ? std::vector<std::string>{words[0], point, "--no-wait", "--quiet"}
                              : std::vector{words[0], point}));
    }
    return {};
  };
}

Result<MaestroWork> plan_expectation(const Json& given, Json condition) {
  for (const char* key : {"visible", "notVisible"}) {
    TRY(condition.contains(key) ? check_selector(condition[key]) : Result<>());
  }
  const Millis wait(rounded(TRY(amount_at(given, "timeout", static_cast<double>(k_maestro_wait.count())))));
  return [condition = std::move(condition), wait](Stage& stage) { return stage.expect(condition, wait); };
}

Result<MaestroWork> plan_wait_until(const Json& given) {
  if (!given.contains("visible") && !given.contains("notVisible")) {
    return fail(Code::bad_input, "it needs visible or notVisible");
  }
  return plan_expectation(given, given);
}

/// Maestro types blindly. So a field that reformats its text is no failure, and nor is a screen with no field.
Result<> type_text(Stage& stage, const std::string& text) {
  Result<Reply> typed = text.empty() ? Reply() : stage.act({"type", "--", text});
  if (!typed && typed.error().code == Code::no_focus && typed.error().sent == Sent::no) {
    typed = stage.act({"type", "--blind", "--", text});
  }
  stage.reply.data["secret"] = !typed || flag_at(typed->data, "secret");
  if (!typed && typed.error().code == Code::text_mismatch) {
    stage.say("! " + typed.error().message);
    return {};
  }
  return typed.map([](const Reply& /*said*/) {});
}

/// In a pattern, 9 is any digit, a any letter and A any capital. The part after an @ is kept.
Result<MaestroWork> plan_random_text(const std::string& pattern) {
  return [pattern](Stage& stage) {
    std::random_device source;
    std::string text = pattern;
    for (char& c : std::span(text).first(std::min(text.find('@'), text.size()))) {
      c = static_cast<char>(c == '9' ? '1' + source() % 9 : c == ' ' ? c : c + source() % 26);
    }
    return type_text(stage, text);
  };
}

template <char Kind>
Result<MaestroWork> plan_random_run(const Json& given) {
  return plan_random_text(std::string(std::clamp(rounded(TRY(amount_at(given, "length", 8))), 1, 10'000), Kind));
}

Result<MaestroWork> plan_erase(const Json& given) {
  return [most = static_cast<size_t>(TRY(amount_at(given, "charactersToErase", 50)))](Stage& stage) -> Result<> {
    const Json field = TRY(stage.look_for({{"focused", true}})).data;
    const size_t length = flag_at(field, "found") ? count_characters(text_at(field, "text")) : most;
    if (length > 0 && length <= most && text_at(field, "target").starts_with('@')) {
      return stage.attempt({"type", "--replace", ""});
    }
    for (size_t left = std::min(length, most); left > 0; --left) {
      TRY(stage.act(left > 1 ? split("button backspace --no-wait --quiet", ' ') : split("button backspace", ' ')));
    }
    return {};
  };
}

Result<MaestroWork> plan_key(const Json& given) {
  static const std::map<std::string, std::string> commands = {{"Enter", "button enter"},
                                                              {"Backspace", "button backspace"},
                                                              {"Back", "button back"},
                                                              {"Home", "button home"},
                                                              {"Lock", "button lock"},
                                                              {"Power", "button lock"},
                                                              {"Escape", "button escape"},
                                                              {"Tab", "button tab"},
                                                              {"Volume Up", "android key 24"},
                                                              {"Volume Down", "android key 25"},
                                                              {"Remote Dpad Up", "button up"},
                                                              {"Remote Dpad Down", "button down"},
                                                              {"Remote Dpad Left", "button left"},
                                                              {"Remote Dpad Right", "button right"},
                                                              {"Remote Dpad Center", "android key 23"},
                                                              {"Remote Menu", "android key 82"},
                                                              {"Remote Media Play Pause", "android key 85"},
                                                              {"Remote Media Stop", "android key 86"},
                                                              {"Remote Media Next", "android key 87"},
                                                              {"Remote Media Previous", "android key 88"},
                                                              {"Remote Media Rewind", "android key 89"},
                                                              {"Remote Media Fast Forward", "android key 90"}};
  std::vector<std::string> names;
  std::ranges::transform(commands, std::back_inserter(names), [](const auto& pair) { return pair.first; });
  return acting(split(commands.at(names[TRY(choice_at(given, "key", names))]), ' '));
}

Result<> hide_keyboard(Stage& stage) {
  const auto is_shown = [&]() -> Result<bool> {
    return flag_at(TRY(stage.player.call({"keyboard-state"})).data, "visible");
  };
  if (!TRY(is_shown())) {
    return {};
  }
  // iOS has no key for it, but most screens let a short drag dismiss it.
  TRY(stage.attempt(split(TRY(stage.is_on("android")) ? "button back" : "swipe down 30", ' ')));
  return TRY(is_shown()) ? fail(Code::assertion_failed, "the keyboard is still there", "tap a plain text in its place")
                         : Result<>();
}

Result<MaestroWork> plan_maestro_swipe(const Json& given) {
  const std::string duration = "--duration=" + as_time(TRY(amount_at(given, "duration", 400)));
  if (!given.contains("direction")) {
    TRY(read_maestro_point(word_at(given, "start")));
    TRY(read_maestro_point(word_at(given, "end")));
  }
  const size_t way = given.contains("direction") ? TRY(choice_at(given, "direction", k_maestro_directions)) : 0;
  TRY(given.contains("from") ? check_selector(given["from"]) : Result<>());
  return [=](Stage& stage) -> Result<> {
    constexpr std::array starts = {"50%,50%", "50%,20%", "90%,50%", "10%,50%"};
    constexpr std::array ends = {"50%,10%", "50%,90%", "10%,50%", "90%,50%"};
    const Rect screen = TRY(stage.screen());
    std::string start = TRY(stage.point_in(word_at(given, "start", starts.at(way)), screen));
    std::string end = TRY(stage.point_in(word_at(given, "end", ends.at(way)), screen));
    if (given.contains("from")) {
      const Rect frame = TRY(stage.find(given["from"], is_optional(given))).data.at("frame");
      start = TRY(stage.point_in(word_at(given["from"], "point", "50%,50%"), frame.intersect(screen)));
      end = fmt::format("{},{}", split(way < 2 ? start : end, ',')[0], split(way < 2 ? end : start, ',')[1]);
    }
    return acting({"swipe", start, end, duration})(stage);
  };
}

/// Takes a step towards an element. At the end of a list it only pauses, since more may be loading.
Result<> scroll_on(Stage& stage, const std::string& direction, const std::string& distance) {
  const Result<Reply> moved = stage.player.call({"scroll", direction, distance, "--quiet"});
  stage.state.last_input = Clock::now();
  if (!moved && exit_status(moved.error().code) != 1) {
    return Failure(moved.error());
  }
  return moved && flag_at(moved->data, "changed") ? Result<>() : stage.player.cancel().sleep(k_maestro_poll);
}

Result<MaestroWork> plan_scroll_until(const Json& given) {
  const Json& selector = member(given, "element");
  TRY(check_selector(selector));
  const size_t way = TRY(choice_at(given, "direction", k_maestro_directions, "down"));
  const Millis wait(rounded(TRY(amount_at(given, "timeout", 20'000))));
  const double share = std::min(TRY(amount_at(given, "visibilityPercentage", 100)) / 100, 0.98);
  return [=, centres = flag_at(given, "centerElement")](Stage& stage) -> Result<> {
    const Instant deadline = after(wait);
    Json seen = TRY(stage.look_for(selector)).data;
    for (Json last; !flag_at(seen, "found") || (number_at(seen, "share") < share && seen != last);) {
      if (passed(deadline)) {
        return stage.find(selector, false, 0ms).map([](const Reply& /*partly_in_view*/) {});
      }
      TRY(scroll_on(stage, k_maestro_directions[way], flag_at(seen, "found") ? "20%" : "50%"));
      last = std::exchange(seen, TRY(stage.look_for(selector)).data);
    }
    const Point off = seen.at("frame").get<Rect>().centre() - seen.at("screen").get<Rect>().centre();
    const double further = (way < 2 ? off.y : off.x) * (way % 2 == 0 ? -1 : 1);
    return centres && further > 40 ? scroll_on(stage, k_maestro_directions[way], std::to_string(rounded(further)))
                                   : Result<>();
  };
}

Result<MaestroWork> plan_copy(const Json& given) {
  TRY(check_selector(given["selector"]));
  return [given](Stage& stage) -> Result<> {
    const Reply found = TRY(stage.find(given["selector"], is_optional(given)));
    stage.state.scripts.copied_text = text_at(found.data, "text");
    stage.say(found.text);
    return {};
  };
}

Result<MaestroWork> plan_animation_wait(const Json& given) {
  const std::string wait = "--settle-timeout=" + as_time(std::min(TRY(amount_at(given, "timeout", 15'000)), 600'000.0));
  return [wait](Stage& stage) { return stage.attempt({"diff", wait}); };
}

}  // namespace

std::vector<MaestroCommand> maestro_screen_commands() {
  using Plan = Result<MaestroWork>;
  const auto name = [](const Json& /*given*/) { return plan_random_text("Aaaaaaa"); };
  return {
      {"tapOn", "selector", "", [](const Json& given) { return plan_touch({"tap"}, given); }},
      {"doubleTapOn", "selector", "", [](const Json& given) { return plan_touch({"double-tap"}, given); }},
      {"longPressOn", "selector", "",
       [](const Json& given) {
         return plan_touch({"long-press", "--duration=1500ms"}, given);
       }},
      {"assertVisible", "selector", "",
       [](const Json& given) {
         return plan_expectation(given, {{"visible", given["selector"]}});
       }},
      {"assertNotVisible", "selector", "",
       [](const Json& given) {
         return plan_expectation(given, {{"notVisible", given["selector"]}});
       }},
      {"assertTrue", "condition", "",
       [](const Json& given) {
         return plan_expectation(given, {{"true", member(given, "condition")}});
       }},
      {"extendedWaitUntil", "", "visible notVisible timeout", plan_wait_until},
      {"waitForAnimationToEnd", "", "timeout", plan_animation_wait},
      {"inputText", "text", "id",
       [](const Json& given) -> Plan {
         return [text = word_at(given, "text")](Stage& stage) { return type_text(stage, text); };
       }},
      {"pasteText", "", "",
       [](const Json& /*given*/) -> Plan {
         return [](Stage& stage) { return type_text(stage, stage.state.scripts.copied_text); };
       }},
      {"setClipboard", "text", "",
       [](const Json& given) -> Plan {
         return [text = word_at(given, "text")](Stage& stage) {
           stage.state.scripts.copied_text = text;
           stage.reply.data["secret"] = true;
           return Result<>();
         };
       }},
      {"copyTextFrom", "selector", "", plan_copy},
      {"inputRandomText", "length", "", plan_random_run<'a'>},
      {"inputRandomNumber", "length", "", plan_random_run<'9'>},
      {"inputRandomEmail", "", "", [](const Json& /*given*/) { return plan_random_text("aaaaaaaaaa@example.com"); }},
      {"inputRandomPersonName", "", "", [](const Json& /*given*/) { return plan_random_text("Aaaaa Aaaaaaa"); }},
      {"inputRandomCityName", "", "", name},
      {"inputRandomCountryName", "", "", name},
      {"inputRandomColorName", "", "", name},
      {"eraseText", "charactersToErase", "", plan_erase},
      {"pressKey", "key", "", plan_key},
      {"back", "", "",
       [](const Json& /*given*/) -> Plan {
         return acting({"button", "back"});
       }},
      {"hideKeyboard", "", "", [](const Json& /*given*/) -> Plan { return hide_keyboard; }},
      {"scroll", "", "",
       [](const Json& /*given*/) -> Plan {
         return [](Stage& stage) { return stage.attempt({"scroll", "down", "50%"}); };
       }},
      {"scrollUntilVisible", "",
       "element direction timeout speed visibilityPercentage centerElement waitToSettleTimeoutMs", plan_scroll_until},
      {"swipe", "", "direction start end from duration waitToSettleTimeoutMs", plan_maestro_swipe},
  };
}

}  // namespace tapsight
