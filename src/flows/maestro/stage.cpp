#include "flows/maestro/stage.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

constexpr Millis k_toast_time = 3500ms;

std::string selector_text(Json selector) {
  for (const char* key : {"optional", "label"}) {
    std::ignore = selector.is_object() ? selector.erase(key) : 0;
  }
  return selector.is_object() ? cut(json_line(selector), 200) : quote(cut(scalar_text(selector), 200));
}

bool is_truthy(const std::string& value) {
  return !std::set<std::string>{"", "false", "undefined", "null"}.contains(fold(squash(value))) &&
         parse_number(squash(value)) != 0;
}

}  // namespace

Result<std::pair<Point, bool>> read_maestro_point(const std::string& written) {
  Point point;
  std::string percent;
  if (!RE2::FullMatch(written, R"(\s*(-?[\d.]+)(%?)\s*,\s*(-?[\d.]+)%?\s*)", &point.x, &percent, &point.y) ||
      (!percent.empty() && (std::min(point.x, point.y) < 0 || std::max(point.x, point.y) > 100))) {
    return fail(Code::bad_input, quote(cut(written, 40)) + " is not a point", "write it as 50%,20% or as 100,200");
  }
  return std::pair(point, !percent.empty());
}

void Stage::say(const std::string& text) {
  reply.text += (reply.text.empty() || text.empty() ? "" : "\n") + text;
}

Result<Reply> Stage::call(std::vector<std::string> words) {
  Reply answer = TRY(player.call(std::move(words)));
  for (const Json& notice : member(answer.data, "notices")) {
    if (notice["kind"] == "toast") {
      state.toast = text_at(notice, "text");
      state.toast_ends = after(k_toast_time);
    }
  }
  return answer;
}

Result<Reply> Stage::act(std::vector<std::string> words) {
  Result<Reply> answer = call(std::move(words));
  state.last_input = answer || answer.error().sent != Sent::no ? Clock::now() : state.last_input;
  say(answer ? answer->text : "");
  return answer;
}

Result<> Stage::attempt(std::vector<std::string> words) {
  const Result<Reply> answer = act(std::move(words));
  if (answer) {
    return {};
  }
  const Code code = answer.error().code;
  say("! " + answer.error().message);
  return (exit_status(code) == 1 && code != Code::app_crashed) || code == Code::unsupported || code == Code::bad_input
             ? Result<>()
             : Failure(answer.error());
}

Result<bool> Stage::is_on(std::string_view platform) {
  return TRY(player.platform()) == platform;
}

Result<Reply> Stage::look_for(Json selector) {
  TRY(check_selector(selector));
  if (selector.is_object() && TRY(is_on("android"))) {
    selector["inPixels"] = true;
  }
  return call({"find", "--selector=" + json_line(selector)});
}

Result<Rect> Stage::screen() {
  return TRY(look_for(Json::object())).data.at("screen").get<Rect>();
}

bool Stage::shows_toast(const Json& selector) const {
  const Json& text = selector.is_object() ? member(selector, "text") : selector;
  return !passed(state.toast_ends) && !selector.contains("id") && matches_whole(scalar_text(text), state.toast);
}

Result<Reply> Stage::find(const Json& selector, bool optional, std::optional<Millis> wait) {
  const Instant deadline = state.last_input + wait.value_or(optional ? k_optional_maestro_wait : k_maestro_wait);
  for (;; TRY(player.cancel().sleep(k_maestro_poll))) {
    Reply seen = TRY(look_for(selector));
    if (flag_at(seen.data, "found") || (wait && shows_toast(selector))) {
      return seen;
    }
    if (passed(deadline)) {
      return fail(Code::not_found,
                  fmt::format("nothing in view matches {}{}", selector_text(selector),
                              seen.text.empty() ? "" : "; the nearest: " + seen.text),
                  "a pattern must match the whole text");
    }
  }
}

Result<> Stage::expect(const Json& condition, Millis wait) {
  if (const std::string platform = fold(text_at(condition, "platform")); !platform.empty() && !TRY(is_on(platform))) {
    return fail(Code::assertion_failed, "the platform is not " + platform);
  }
  if (condition.contains("true") && !is_truthy(scalar_text(condition["true"]))) {
    return fail(Code::assertion_failed, "the condition is " + quote(cut(scalar_text(condition["true"]), 80)));
  }
  if (condition.contains("visible")) {
    say(TRY(find(condition["visible"], false, wait)).text);
  }
  for (const Instant deadline = state.last_input + wait; condition.contains("notVisible");
       TRY(player.cancel().sleep(k_maestro_poll))) {
    const Reply seen = TRY(look_for(condition["notVisible"]));
    if (!flag_at(seen.data, "found")) {
      break;
    }
    if (passed(deadline)) {
      return fail(Code::assertion_failed,
                  fmt::format("{} is still in view: {}", selector_text(condition["notVisible"]), seen.text));
    }
  }
  return {};
}

Result<std::string> Stage::point_in(const std::string& written, const Rect& box) {
  const auto [point, is_share] = TRY(read_maestro_point(written));
  if (!is_share) {
    return box.origin() == Point() && TRY(is_on("android")) ? fmt::format("{},{}px", point.x, point.y)
                                                            : fmt::format("{},{}", box.x + point.x, box.y + point.y);
  }
  return fmt::format("{},{}", std::floor(box.x + std::min(box.width * point.x / 100, box.width - 1)),
                     std::floor(box.y + std::min(box.height * point.y / 100, box.height - 1)));
}

}  // namespace tapsight
