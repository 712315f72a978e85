#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "compat/aliases.hpp"
#include "screen/render/page_source.hpp"

namespace tapsight {
namespace {

using Rewrite = std::function<Result<>(Rewriting&)>;

Rewrite word_from(const char* option) {
  return [option](Rewriting& line) {
    line.to_word(option);
    return Result<>();
  };
}

Rewrite option_from_word(const char* option, size_t kept = 0) {
  return [option, kept](Rewriting& line) {
    line.to_option(option, kept);
    return Result<>();
  };
}

/// Output is plain text anyway, so `--raw` affects only a snapshot and a locator.
Result<> rewrite_raw(Rewriting& line) {
  if (line.take("--raw") && (line.becomes == "snapshot" || line.becomes == "snapshot locators")) {
    line.set(line.becomes == "snapshot" ? "--print" : "--best");
  }
  return {};
}

Result<std::string> locator_target(const Rewriting& line, std::string by, const std::string& value) {
  std::ranges::replace(by, ' ', '_');
  const std::string text = xpath_literal(value);
  const std::map<std::string, std::string> targets = {
      {"xpath", "xpath=" + value},
      {"id", "id=" + value},
      {"css", "css=" + value},
      {"css_selector", "css=" + value},
      {"tag_name", "css=" + value},
      {"accessibility_id", fmt::format("xpath=//*[@content-desc={0} or @name={0} or @aria-label={0}]", text)},
      {"name", fmt::format("xpath=//*[@name={}]", text)},
      {"class_name",
       fmt::format("xpath=//*[@type={0} or contains(concat(' ', @class, ' '), concat(' ', {0}, ' '))]", text)},
      {"link_text", fmt::format("xpath=//a[normalize-space()={}]", text)},
      {"partial_link_text", fmt::format("xpath=//a[contains(., {})]", text)},
      {"coordinates", value}};
  if (!targets.contains(by)) {
    return line.arguments.misuse(
        quote(cut(by, 40)) +
        " is not xpath, id, accessibility_id, class_name, name, css_selector, tag_name or link_text");
  }
  return targets.at(by);
}

/// Makes one target of the first two words: a word itself, or the value of `option`.
Rewrite with_locator(const char* option = nullptr) {
  return [option](Rewriting& line) -> Result<> {
    const std::string by = TRY(line.arguments.need_word("BY and VALUE"));
    const std::string target = TRY(locator_target(line, by, TRY(line.arguments.need_word("a VALUE"))));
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
    line.to_word("--region");
  }
  return {};
}

Result<> rewrite_wait(Rewriting& line) {
  const Arguments& given = line.arguments;
  const bool checks = given.has("--timeout") || given.has("--gone") || given.has("--value") || given.has("--state") ||
                      given.has("--element-type") || given.has("--frame");
  if (const double time = parse_number(given.words.empty() ? "" : given.words[0]).value_or(-1);
      !checks && time >= 0 && time <= 60) {
    line.set("--timeout", given.words[0]);
    line.set("--or-pause");
  }
  return {};
}

Result<> rewrite_wait_for(Rewriting& line) {
  line.to_word("--ref");
  if (line.arguments.has("--gone")) {
    TRY(line.arguments.refuse({"--label-contains"}, "beside --gone"));
    line.set("--label-contains", line.take("--gone"));
    line.set("--gone");
  }
  line.set("--timeout", line.take("--timeout").value_or("15"));
  return {};
}

Result<> rewrite_key(Rewriting& line) {
  const std::string key = TRY(line.arguments.need_word("a KEY"));
  std::string name = fold(key);
  if (count_characters(key) == 1 || name == "space") {
    line.becomes = "type";
    line.set("--blind");
    line.arguments.words.push_back(name == "space" ? " " : key);
    return {};
  }
  static const std::map<std::string, std::string> names = {
      {"end", "last"}, {"pageup", "page-up"}, {"pagedown", "page-down"}};
  name = names.contains(name) ? names.at(name) : name.starts_with("arrow") ? name.substr(5) : name;
  if (name == "home" || name == "delete") {
    const bool web = TRY(line.platform(line.arguments)) == "web";
    name = name == "home" ? (web ? "first" : name) : web ? name : "backspace";
  }
  line.arguments.words.push_back(name);
  return {};
}

Result<double> take_share(const Rewriting& line, double usual) {
  return line.take_number("--percent", {usual, 0.01, 100});
}

/// For `scroll_down [REF]` and similar commands, whose direction is in their name.
Result<> rewrite_stroke(Rewriting& line) {
  line.to_option("--in");
  const double share = TRY(take_share(line, 0.8));
  line.arguments.words.push_back(
      fmt::format("{}%", 100 * (line.becomes.starts_with("swipe") ? std::min(share, 1.0) : share)));
  return {};
}

Result<> rewrite_percent(Rewriting& line) {
  return line.arguments.has("--percent") && line.arguments.words.size() == 1
             ? take_share(line, 0).map(
                   [&](double share) { line.arguments.words.push_back(fmt::format("{}%", 100 * share)); })
             : Result<>();
}

/// In appium-cli the direction is the content's, and in tapsight the finger's.
std::string fling_gesture(const std::string& direction) {
  return fmt::format("gesture fling-{}", direction == "up"     ? "down"
                                         : direction == "down" ? "up"
                                         : direction == "left" ? "right"
                                                               : "left");
}

Result<> rewrite_fling(Rewriting& line) {
  const std::vector<std::string> directions = {"up", "down", "left", "right"};
  line.becomes = fling_gesture(directions[TRY(line.arguments.need_choice("a DIRECTION", directions))]);
  line.to_word("--ref");
  return {};
}

Result<> rewrite_pinch(Rewriting& line) {
  const double scale = 1 + 2 * std::min(1.0, TRY(take_share(line, 0.5)));
  line.set("--scale", fmt::format("{}", line.becomes.ends_with("out") ? scale : 1 / scale));
  return {};
}

Result<> rewrite_long_press(Rewriting& line) {
  line.set("--duration", line.take("--duration").value_or("500"));
  line.in_milliseconds("--duration");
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
  const size_t target = TRY(Arguments{"install", {line.take("--target").value_or("project")}}.need_choice(
      "a --target", {"project", "claude-code", "copilot-cli", "all"}));
  if (target == 0) {
    line.set("--dest", ".agents/skills");
  } else {
    line.set("--client", target == 1 ? "claude" : target == 2 ? "agents" : "auto");
  }
  return {};
}

Result<> rewrite_orientation(Rewriting& line) {
  line.arguments.words.insert(line.arguments.words.begin(),
                              fold(TRY(line.arguments.need_word("PORTRAIT or LANDSCAPE"))));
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

/// Drops an option whose value asks for no filter.
Rewrite unless_all(const char* option) {
  return [option](Rewriting& line) {
    if (line.arguments.text(option) == "all") {
      line.take(option);
    }
    return Result<>();
  };
}

Rewrite with_option(const char* option, const std::optional<std::string>& value = std::nullopt) {
  return [option, value](Rewriting& line) {
    if (!line.arguments.has(option)) {
      line.set(option, value);
    }
    return Result<>();
  };
}

Result<> rewrite_tabs(Rewriting& line) {
  line.to_word("--index");
  line.to_word("--url");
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
  if (const std::optional<std::string> part = line.take("--filter")) {
    line.set("--grep", RE2::QuoteMeta(*part));
  }
  return {};
}

Result<> first_web_context(Rewriting& line) {
  line.becomes += line.arguments.words.empty() ? " web" : "";
  return {};
}

Result<> rewrite_loading(Rewriting& line) {
  line.to_option("--settle-timeout");
  return line.arguments.expect_no_words();
}

std::vector<Alias> appium_observing() {
  const Flag filename = renamed("--filename", "FILE", "--output");
  const Flag or_text = renamed("--or-text", "TEXT", "--or", true);
  return {
      {"snapshot", "[REF]", "snapshot", {own("--context", "NAME"), filename}, rewrite_context},
      {"web_snapshot", "[REF]", "snapshot", {filename}, with_option("--web")},
      {"snapshot_show", "[ID]", "snapshot show", {own("--ref", "REF")}, word_from("--ref")},
      {"snapshot_search", "TEXT", "snapshot search", {or_text}, with_option("--limit", "20")},
      {"snapshot_refs", "[ID] [REF]", "snapshot refs"},
      {"web_refs", "[ID] [REF]", "snapshot refs"},
      {"snapshot_actionable_tree", "", "snapshot tree"},
      {"find_by_text", "TEXT", "find", {or_text}, with_option("--limit", "100")},
      {"generate_locator", "REF", "snapshot locators"},
      {"screenshot", "", "screenshot", {filename, own("--region", "full")}, rewrite_screenshot},
      {"get_page_source", "", "ui", {own("--context", "NAME")}, rewrite_page_source},
      {"list_containers", "", "snapshot containers"},
      {"find_container", "TEXT", "snapshot containers", {renamed("--role-hint", "ROLE", "--role")}},
      {"within_container", "REF", "snapshot within"},
      {"assert_visible",
       "",
       "assert",
       {renamed("--text", "TEXT", "--label-contains"), own("--ref", "REF")},
       word_from("--ref")},
      {"wait", "SECONDS", "wait", {}, rewrite_wait},
      {"wait_for",
       "",
       "wait",
       {renamed("--text", "TEXT", "--label-contains"), own("--gone", "TEXT"), own("--ref", "REF"),
        met("--poll", "TIME")},
       rewrite_wait_for},
      {"wait_short_loading", "[SECONDS]", "diff", {}, rewrite_loading},
      {"find_element", "BY VALUE", "describe", {}, with_locator()},
      {"get_text", "BY VALUE", "describe", {}, with_locator()},
  };
}

std::vector<Alias> appium_acting() {
  const Flag percent = own("--percent", "SHARE");
  const Flag submit = renamed("--submit", "", "--enter");
  std::vector<Alias> rows = {
      {"click", "REF", "tap"},
      {"type_text", "REF TEXT", "fill", {submit}},
      {"fill", "REF TEXT", "fill", {submit}},
      {"press_key", "KEY", "button", {}, rewrite_key},
      {"press_keycode", "CODE", "android key"},
      {"scroll", "DIRECTION", "scroll", {renamed("--ref", "REF", "--in"), percent}, rewrite_percent},
      {"swipe", "DIRECTION", "swipe", {renamed("--ref", "REF", "--in"), percent}, rewrite_percent},
      {"fling", "DIRECTION", "gesture", {own("--ref", "REF")}, rewrite_fling},
      {"long_press", "REF", "long-press", {own("--duration", "MS")}, rewrite_long_press},
      {"double_tap", "[REF]", "double-tap", {own("--by", "BY"), own("--value", "VALUE")}, rewrite_double_tap},
      {"drag", "REF X Y", "drag", {}, rewrite_drag},
      {"pinch_open", "REF", "gesture pinch-out", {percent}, rewrite_pinch},
      {"pinch_close", "REF", "gesture pinch-in", {percent}, rewrite_pinch},
      {"select_option",
       "REF TEXT",
       "select",
       {met("--exact"), renamed("--no-exact", "", "--partial")},
       rewrite_select_option},
      {"click_element", "BY VALUE", "tap", {}, with_locator()},
      {"send_keys", "BY VALUE TEXT", "type", {}, with_locator("--in")},
      {"scroll_element", "BY VALUE", "swipe", {own("--direction", "NAME")}, rewrite_scroll_element},
      {"scroll_to_element",
       "BY VALUE",
       "scroll down",
       {own("--scrollable-by", "BY"), own("--scrollable-value", "VALUE")},
       rewrite_scroll_to},
  };
  for (const std::string direction : {"up", "down", "left", "right"}) {
    rows.push_back({"scroll_" + direction, "[REF]", "scroll " + direction, {percent}, rewrite_stroke});
    rows.push_back({"swipe_" + direction, "[REF]", "swipe " + direction, {percent}, rewrite_stroke});
    rows.push_back({"fling_" + direction, "[REF]", fling_gesture(direction)});
  }
  return rows;
}

std::vector<Alias> appium_managing() {
  return {
      {"*", "", "", {own("--raw")}, rewrite_raw},
      {"devices", "", "devices", {own("--platform", "all")}, unless_all("--platform")},
      {"server", "start", "server", {met("--no-allow-adb-shell"), met("--no-chromedriver-autodownload")}},
      {"session",
       "start",
       "session",
       {met("--allow-adb-shell"), met("--no-allow-adb-shell"), met("--enable-network-log")}},
      {"install", "--skills", "init", {own("--skills"), own("--target", "NAME")}, rewrite_install},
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

std::vector<Alias> appium_browsing() {
  return {
      {"list_contexts", "", "web contexts"},
      {"webview_status", "", "web contexts"},
      {"get_context", "", "web context"},
      {"switch_context", "NAME", "web context"},
      {"native_switch", "", "web context NATIVE_APP"},
      {"webview_switch", "[NAME]", "web context", {}, first_web_context},
      {"goto", "URL", "web goto"},
      {"go_back", "", "web back"},
      {"go_forward", "", "web forward"},
      {"reload", "", "web reload"},
      {"webview_url", "", "web url"},
      {"webview_title", "", "web title"},
      {"tabs", "VERB", "web tabs", {own("--index", "N"), own("--url", "URL")}, rewrite_tabs},
      {"web_query", "CSS", "web query"},
      {"web_text", "", "web text", {own("--selector", "CSS")}, word_from("--selector")},
      {"web_eval",
       "SCRIPT [REF]",
       "web eval",
       {renamed("--ref", "REF", "--on"), met("--no-lint")},
       option_from_word("--on", 1)},
      {"web_form_url",
       "TARGET",
       "web form",
       {renamed("--max-fields", "COUNT", "--limit"), renamed("--max-value-length", "COUNT", "--length"),
        own("--names-only")},
       rewrite_form},
      {"set_date", "REF DATE", "web date"},
      {"file_upload", "REF FILE", "web upload"},
      {"dialog_accept", "[TEXT]", "web dialog accept"},
      {"dialog_dismiss", "", "web dialog dismiss"},
      {"dialog_text", "", "web dialog"},
      {"console_messages", "", "logs", {own("--level", "all")}, unless_all("--level")},
      {"network_requests", "", "web network", {own("--filter", "TEXT"), met("--no-static")}, rewrite_requests},
  };
}

}  // namespace

std::vector<Alias> appium_cli_aliases() {
  std::vector<Alias> rows;
  for (const auto& group : {appium_managing, appium_observing, appium_acting, appium_browsing}) {
    std::ranges::move(group(), std::back_inserter(rows));
  }
  return rows;
}

}  // namespace tapsight
