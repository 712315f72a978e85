#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "compat/aliases.hpp"
#include "screen/render/page_source.hpp"

namespace tapsight {
namespace {

/// Output is plain text anyway, so `--raw` affects only a snapshot and a locator.
Result<> rewrite_raw(Rewriting& line) {
  if (line.take("--raw") && (line.becomes == "snapshot" || line.becomes == "snapshot locators")) {
    line.set(line.becomes == "snapshot" ? "--print" : "--best");
  }
  return {};
}

Result<std::string> locator_target(const Rewriting& line, std::string by, const std::string& value) {
  std::ranges::replace(by, ' ', '_');
  const std::string literal = xpath_literal(value);
  const std::map<std::string, std::string> targets = {
      {"xpath", "xpath=" + value},
      {"id", "id=" + value},
      {"css", "css=" + value},
      {"css_selector", "css=" + value},
      {"tag_name", "css=" + value},
      {"accessibility_id", fmt::format("xpath=//*[@content-desc={0} or @name={0} or @aria-label={0}]", literal)},
      {"name", fmt::format("xpath=//*[@name={}]", literal)},
      {"class_name",
       fmt::format("xpath=//*[@type={0} or contains(concat(' ', @class, ' '), concat(' ', {0}, ' '))]", literal)},
      {"link_text", fmt::format("xpath=//a[normalize-space()={}]", literal)},
      {"partial_link_text", fmt::format("xpath=//a[contains(., {})]", literal)},
      {"coordinates", value}};
  if (!targets.contains(by)) {
    return line.arguments.misuse(
        quote(cut(by, 40)) +
        " is not xpath, id, accessibility_id, class_name, name, css_selector, tag_name or link_text");
  }
  return targets.at(by);
}

/// Turns the words `BY VALUE` into one target. It becomes the value of `option`, or the first word if that is null.
Rewrite with_locator(const char* option = nullptr) {
  return [option](Rewriting& line) -> Result<> {
    const std::string by = TRY(line.arguments.require_word("BY and VALUE"));
    const std::string target = TRY(locator_target(line, by, TRY(line.arguments.require_word("a VALUE"))));
    if (option != nullptr) {
      line.set(option, target);
    } else {
      line.arguments.words.insert(line.arguments.words.begin(), target);
    }
    return {};
  };
}

Result<> rewrite_context(Rewriting& line) {
  const std::string context = line.take("--context").value_or("native");
  if (RE2::FullMatch(context, "(?i)webview.*|chromium")) {
    line.set("--web");
  } else if (!RE2::FullMatch(context, "native|auto|current|NATIVE_APP")) {
    return line.arguments.misuse("--context takes native, webview, auto, current or a context's name");
  }
  return {};
}

Result<> rewrite_page_source(Rewriting& line) {
  TRY(rewrite_context(line));
  if (line.take("--web")) {
    line.becomes = "web text";
    line.set("--html");
    line.set("--limit", "1000000");
  } else {
    line.set("--format", "xml");
  }
  return {};
}

Result<> rewrite_screenshot(Rewriting& line) {
  if (line.arguments.text("--region") == "full") {
    line.take("--region");
  } else if (line.arguments.text("--region").starts_with("ref:")) {
    line.move_to_word("--region");
  }
  return {};
}

Result<> rewrite_wait(Rewriting& line) {
  const Arguments& arguments = line.arguments;
  const bool has_condition = arguments.has("--timeout") || arguments.has("--gone") || arguments.has("--value") ||
                             arguments.has("--state") || arguments.has("--element-type") || arguments.has("--frame");
  if (const double pause_seconds = parse_number(arguments.words.empty() ? "" : arguments.words[0]).value_or(-1);
      !has_condition && pause_seconds >= 0 && pause_seconds <= 60) {
    line.set("--timeout", arguments.words[0]);
    line.set("--or-pause");
  }
  return {};
}

Result<> rewrite_wait_for(Rewriting& line) {
  if (line.arguments.has("--gone")) {
    TRY(line.arguments.refuse_with("--gone", {"--label-contains"}));
    line.set("--label-contains", line.take("--gone"));
    line.set("--gone");
  }
  line.set("--timeout", line.take("--timeout").value_or("15"));
  return {};
}

Result<> rewrite_key(Rewriting& line) {
  const std::string key = TRY(line.arguments.require_word("a KEY"));
  std::string name = fold_case(key);
  if (count_characters(key) == 1 || name == "space") {
    line.becomes = "type";
    line.set("--blind");
    line.arguments.words.push_back(name == "space" ? " " : key);
    return {};
  }
  std::map<std::string, std::string> button_names = {{"end", "last"}, {"pageup", "page-up"}, {"pagedown", "page-down"}};
  if (name == "home" || name == "delete") {
    // In a page these two are the keyboard's keys. On a phone, home is the button and delete is backspace.
    const bool is_web = TRY(line.platform(line.arguments)) == "web";
    button_names.insert(is_web ? std::pair("home", "first") : std::pair("delete", "backspace"));
  }
  name.erase(0, name.starts_with("arrow") ? 5 : 0);
  line.arguments.words.push_back(button_names.contains(name) ? button_names.at(name) : name);
  return {};
}

Result<double> take_fraction(const Rewriting& line, double default_value) {
  return line.take_number("--percent", {default_value, 0.01, 100});
}

/// For `scroll_down [REF]` and similar commands, whose direction is in their name.
Result<> rewrite_directional(Rewriting& line) {
  line.move_to_option("--in");
  const double fraction = TRY(take_fraction(line, 0.8));
  line.arguments.words.push_back(
      fmt::format("{}%", 100 * (line.becomes.starts_with("swipe") ? std::min(fraction, 1.0) : fraction)));
  return {};
}

Result<> rewrite_percent(Rewriting& line) {
  if (line.arguments.has("--percent") && line.arguments.words.size() == 1) {
    line.arguments.words.push_back(fmt::format("{}%", 100 * TRY(take_fraction(line, 0))));
  }
  return {};
}

/// appium-cli names a fling by the direction to scroll in, and tapsight by the opposite direction of the finger.
std::string fling_gesture(const std::string& direction) {
  const std::map<std::string, std::string> opposite = {
      {"up", "down"}, {"down", "up"}, {"left", "right"}, {"right", "left"}};
  return "gesture fling-" + opposite.at(direction);
}

Result<> rewrite_fling(Rewriting& line) {
  const std::vector<std::string> directions = {"up", "down", "left", "right"};
  line.becomes = fling_gesture(directions[TRY(line.arguments.require_choice("a DIRECTION", directions))]);
  return {};
}

Result<> rewrite_pinch(Rewriting& line) {
  const double scale = 1 + 2 * std::min(1.0, TRY(take_fraction(line, 0.5)));
  line.set("--scale", fmt::format("{}", line.becomes.ends_with("out") ? scale : 1 / scale));
  return {};
}

Result<> rewrite_long_press(Rewriting& line) {
  const std::string duration = line.take("--duration").value_or("500");
  line.set("--duration", parse_number(duration) ? duration + "ms" : duration);
  return {};
}

Result<> rewrite_double_tap(Rewriting& line) {
  if (const std::optional<std::string> by = line.take("--by")) {
    line.arguments.words.push_back(TRY(locator_target(line, *by, line.take("--value").value_or(""))));
  }
  return {};
}

Result<> rewrite_drag(Rewriting& line) {
  if (std::vector<std::string>& words = line.arguments.words; words.size() == 3 && parse_number(words[1])) {
    words = {words[0], words[1] + "," + words[2]};
  }
  return {};
}

Result<> rewrite_device_info(Rewriting& line) {
  const std::string platform = TRY(line.platform(line.arguments));
  line.becomes = platform == "web" ? "session status" : fmt::format("{} info", platform);
  return {};
}

Result<> rewrite_install(Rewriting& line) {
  if (!line.take("--skills")) {
    line.becomes = "app install";
    return {};
  }
  const size_t target = TRY(Arguments{"install", {line.take("--target").value_or("project")}}.require_choice(
      "a --target", {"project", "claude-code", "copilot-cli", "all"}));
  if (target == 0) {
    line.set("--dest", ".agents/skills");
  } else {
    line.set("--client", std::array{"claude", "agents", "auto"}.at(target - 1));
  }
  return {};
}

Result<> rewrite_orientation(Rewriting& line) {
  line.arguments.words.insert(line.arguments.words.begin(),
                              fold_case(TRY(line.arguments.require_word("PORTRAIT or LANDSCAPE"))));
  return {};
}

Result<> rewrite_select_option(Rewriting& line) {
  line.set("--timeout", line.take("--timeout").value_or("3"));
  line.set("--by", "label");
  return {};
}

Result<> rewrite_scroll_element(Rewriting& line) {
  TRY(with_locator("--in")(line));
  line.arguments.words.insert(line.arguments.words.begin(), {line.take("--direction").value_or("up"), "50%"});
  line.set("--duration", "700ms");
  return {};
}

Result<> rewrite_scroll_to(Rewriting& line) {
  const std::string by = line.take("--scrollable-by").value_or("xpath");
  if (const std::optional<std::string> value = line.take("--scrollable-value");
      value && value != "//*[@scrollable='true']") {
    line.set("--in", TRY(locator_target(line, by, *value)));
  }
  return with_locator("--until")(line);
}

/// Drops a filter option whose value is `all`.
Rewrite drop_if_all(const char* option) {
  return [option](Rewriting& line) {
    if (line.arguments.text(option) == "all") {
      line.take(option);
    }
    return Result<>();
  };
}

Rewrite with_default(const char* option, const std::optional<std::string>& value = std::nullopt) {
  return [option, value](Rewriting& line) {
    if (!line.arguments.has(option)) {
      line.set(option, value);
    }
    return Result<>();
  };
}

Result<> rewrite_eval(Rewriting& line) {
  line.move_to_option("--on", 1);
  return {};
}

Result<> rewrite_form(Rewriting& line) {
  if (line.take("--names-only")) {
    line.set("--length", "0");
  }
  if (std::vector<std::string>& words = line.arguments.words;
      !words.empty() && RE2::FullMatch(words[0], "form([#.:\\[].*)?")) {
    words[0].insert(0, "css=");
  }
  return {};
}

Result<> rewrite_requests(Rewriting& line) {
  if (const std::optional<std::string> substring = line.take("--filter")) {
    line.set("--grep", RE2::QuoteMeta(*substring));
  }
  return {};
}

Result<> rewrite_webview_switch(Rewriting& line) {
  line.becomes += line.arguments.words.empty() ? " web" : "";
  return {};
}

Result<> rewrite_loading(Rewriting& line) {
  line.move_to_option("--settle-timeout");
  return line.arguments.expect_no_words();
}

std::vector<Alias> observation_aliases() {
  const Flag filename = renamed("--filename", "FILE", "--output");
  const Flag or_text = renamed("--or-text", "TEXT", "--or", true);
  return {
      {"snapshot", "[REF]", "snapshot", {custom("--context", "NAME"), filename}, rewrite_context},
      {"web_snapshot", "[REF]", "snapshot", {filename}, with_default("--web")},
      {"snapshot_show", "[ID]", "snapshot show", {as_word("--ref", "REF")}},
      {"snapshot_search", "TEXT", "snapshot search", {or_text}, with_default("--limit", "20")},
      {"snapshot_refs", "[ID] [REF]", "snapshot refs"},
      {"web_refs", "[ID] [REF]", "snapshot refs"},
      {"snapshot_actionable_tree", "", "snapshot tree"},
      {"find_by_text", "TEXT", "find", {or_text}, with_default("--limit", "100")},
      {"generate_locator", "REF", "snapshot locators"},
      {"screenshot", "", "screenshot", {filename, custom("--region", "full")}, rewrite_screenshot},
      {"get_page_source", "", "ui", {custom("--context", "NAME")}, rewrite_page_source},
      {"list_containers", "", "snapshot containers"},
      {"find_container", "TEXT", "snapshot containers", {renamed("--role-hint", "ROLE", "--role")}},
      {"within_container", "REF", "snapshot within"},
      {"assert_visible", "", "assert", {renamed("--text", "TEXT", "--label-contains"), as_word("--ref", "REF")}},
      {"wait", "SECONDS", "wait", {}, rewrite_wait},
      {"wait_for",
       "",
       "wait",
       {renamed("--text", "TEXT", "--label-contains"), custom("--gone", "TEXT"), as_word("--ref", "REF"),
        ignored("--poll", "TIME")},
       rewrite_wait_for},
      {"wait_short_loading", "[SECONDS]", "diff", {}, rewrite_loading},
      {"find_element", "BY VALUE", "describe", {}, with_locator()},
      {"get_text", "BY VALUE", "describe", {}, with_locator()},
  };
}

std::vector<Alias> action_aliases() {
  const Flag percent = custom("--percent", "SHARE");
  const Flag submit = renamed("--submit", "", "--enter");
  std::vector<Alias> aliases = {
      {"click", "REF", "tap"},
      {"type_text", "REF TEXT", "fill", {submit}},
      {"fill", "REF TEXT", "fill", {submit}},
      {"press_key", "KEY", "button", {}, rewrite_key},
      {"press_keycode", "CODE", "android key"},
      {"scroll", "DIRECTION", "scroll", {renamed("--ref", "REF", "--in"), percent}, rewrite_percent},
      {"swipe", "DIRECTION", "swipe", {renamed("--ref", "REF", "--in"), percent}, rewrite_percent},
      {"fling", "DIRECTION", "gesture", {as_word("--ref", "REF")}, rewrite_fling},
      {"long_press", "REF", "long-press", {custom("--duration", "MS")}, rewrite_long_press},
      {"double_tap", "[REF]", "double-tap", {custom("--by", "BY"), custom("--value", "VALUE")}, rewrite_double_tap},
      {"drag", "REF X Y", "drag", {}, rewrite_drag},
      {"pinch_open", "REF", "gesture pinch-out", {percent}, rewrite_pinch},
      {"pinch_close", "REF", "gesture pinch-in", {percent}, rewrite_pinch},
      {"select_option",
       "REF TEXT",
       "select",
       {ignored("--exact"), renamed("--no-exact", "", "--partial")},
       rewrite_select_option},
      {"click_element", "BY VALUE", "tap", {}, with_locator()},
      {"send_keys", "BY VALUE TEXT", "type", {}, with_locator("--in")},
      {"scroll_element", "BY VALUE", "swipe", {custom("--direction", "NAME")}, rewrite_scroll_element},
      {"scroll_to_element",
       "BY VALUE",
       "scroll down",
       {custom("--scrollable-by", "BY"), custom("--scrollable-value", "VALUE")},
       rewrite_scroll_to},
  };
  for (const std::string direction : {"up", "down", "left", "right"}) {
    aliases.push_back({"scroll_" + direction, "[REF]", "scroll " + direction, {percent}, rewrite_directional});
    aliases.push_back({"swipe_" + direction, "[REF]", "swipe " + direction, {percent}, rewrite_directional});
    aliases.push_back({"fling_" + direction, "[REF]", fling_gesture(direction)});
  }
  return aliases;
}

std::vector<Alias> management_aliases() {
  return {
      {"*", "", "", {custom("--raw")}, rewrite_raw},
      {"devices", "", "devices", {custom("--platform", "all")}, drop_if_all("--platform")},
      {"server", "start", "server", {ignored("--no-allow-adb-shell"), ignored("--no-chromedriver-autodownload")}},
      {"session",
       "start",
       "session",
       {ignored("--allow-adb-shell"), ignored("--no-allow-adb-shell"), ignored("--enable-network-log")}},
      {"install", "--skills", "init", {custom("--skills"), custom("--target", "NAME")}, rewrite_install},
      {"get_device_info", "", "android info", {}, rewrite_device_info},
      {"get_current_app", "", "app-state"},
      {"list_apps", "", "app list"},
      {"is_locked", "", "android locked"},
      {"get_orientation", "", "orientation"},
      {"set_orientation", "NAME", "orientation", {}, rewrite_orientation},
      {"activate_app", "APP", "app launch"},
      {"terminate_app", "APP", "app stop"},
      {"restart_app", "APP", "app restart", {renamed("--wait-seconds", "TIME", "--settle-timeout")}},
  };
}

std::vector<Alias> browser_aliases() {
  return {
      {"list_contexts", "", "web contexts"},
      {"webview_status", "", "web contexts"},
      {"get_context", "", "web context"},
      {"switch_context", "NAME", "web context"},
      {"native_switch", "", "web context NATIVE_APP"},
      {"webview_switch", "[NAME]", "web context", {}, rewrite_webview_switch},
      {"goto", "URL", "web goto"},
      {"go_back", "", "web back"},
      {"go_forward", "", "web forward"},
      {"reload", "", "web reload"},
      {"webview_url", "", "web url"},
      {"webview_title", "", "web title"},
      {"tabs", "VERB", "web tabs", {as_word("--index", "N"), as_word("--url", "URL")}},
      {"web_query", "CSS", "web query"},
      {"web_text", "", "web text", {as_word("--selector", "CSS")}},
      {"web_eval", "SCRIPT [REF]", "web eval", {renamed("--ref", "REF", "--on"), ignored("--no-lint")}, rewrite_eval},
      {"web_form_url",
       "TARGET",
       "web form",
       {renamed("--max-fields", "COUNT", "--limit"), renamed("--max-value-length", "COUNT", "--length"),
        custom("--names-only")},
       rewrite_form},
      {"set_date", "REF DATE", "web date"},
      {"file_upload", "REF FILE", "web upload"},
      {"dialog_accept", "[TEXT]", "web dialog accept"},
      {"dialog_dismiss", "", "web dialog dismiss"},
      {"dialog_text", "", "web dialog"},
      {"console_messages", "", "logs", {custom("--level", "all")}, drop_if_all("--level")},
      {"network_requests", "", "web network", {custom("--filter", "TEXT"), ignored("--no-static")}, rewrite_requests},
  };
}

}  // namespace

std::vector<Alias> appium_cli_aliases() {
  std::vector<Alias> aliases;
  for (const auto& group : {management_aliases, observation_aliases, action_aliases, browser_aliases}) {
    std::ranges::move(group(), std::back_inserter(aliases));
  }
  return aliases;
}

}  // namespace tapsight
