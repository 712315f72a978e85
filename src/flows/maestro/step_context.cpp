#include "flows/maestro/step_context.hpp"

#include <re2/re2.h>

#include "engine/memory/notice.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

constexpr Millis k_toast_duration = 3500ms;

/// An element is not visible once it has been absent for this long.
constexpr Millis k_absence_duration = 500ms;

std::string point_at_percent(Point percent, const Rect& box) {
  return fmt::format("{},{}", std::floor(box.x + std::min(box.width * percent.x / 100, box.width - 1)),
                     std::floor(box.y + std::min(box.height * percent.y / 100, box.height - 1)));
}

std::string selector_text(Json selector) {
  if (!selector.is_object()) {
    return quote(cut(scalar_text(selector), 200));
  }
  selector.erase("optional");
  selector.erase("label");
  return cut(json_line(selector), 200);
}

bool is_truthy(const std::string& value) {
  return !std::set<std::string>{"", "false", "undefined", "null"}.contains(fold_case(normalize_space(value))) &&
         parse_number(normalize_space(value)) != 0;
}

}  // namespace

Failure bad_value(const std::string& value, std::string message, std::string hint) {
  return as_transient(fail(Code::bad_input, std::move(message), std::move(hint)),
                      value.find("${") != std::string::npos);
}

Failure nothing_matches(const Json& selector, const SelectorMatch& miss) {
  return fail(Code::not_found,
              fmt::format("nothing in view matches {}{}", selector_text(selector),
                          miss.description.empty() ? "" : "; the nearest: " + miss.description),
              "a pattern must match the whole text");
}

Result<MaestroPoint> parse_maestro_point(const std::string& text) {
  Point point;
  std::string percent;
  if (!RE2::FullMatch(text, R"(\s*(-?[\d.]+)(%?)\s*,\s*(-?[\d.]+)%?\s*)", &point.x, &percent, &point.y) ||
      (!percent.empty() && (std::min(point.x, point.y) < 0 || std::max(point.x, point.y) > 100))) {
    return bad_value(text, quote(cut(text, 40)) + " is not a point", "write it as 50%,20% or as 100,200");
  }
  return MaestroPoint{point, !percent.empty()};
}

Result<std::string> point_in_element(const std::string& text, const Rect& frame, double scale) {
  const auto [point, is_percent] = TRY(parse_maestro_point(text));
  if (is_percent) {
    return point_at_percent(point, frame);
  }
  const Point offset = point * (1 / scale);
  if (std::min(offset.x, offset.y) < 0 || offset.x >= frame.width || offset.y >= frame.height) {
    return fail(Code::not_found, fmt::format("the point {} is outside the element, which is {}x{}", quote(text),
                                             rounded(frame.width * scale), rounded(frame.height * scale)));
  }
  return fmt::format("{:g},{:g}", frame.x + offset.x, frame.y + offset.y);
}

void StepContext::note_toasts(const Reply& answer) {
  for (const Notice& notice : notices_in(answer.data)) {
    if (notice.kind == Notice::Kind::toast) {
      state.toast = notice.text;
      state.toast_expiry = after(k_toast_duration);
    }
  }
}

Result<> StepContext::act(Arguments command) {
  const Result<Reply> answer = player.run(std::move(command));
  if (answer || answer.error().sent != Sent::no) {
    state.last_input = Clock::now();
  }
  if (!answer) {
    return Failure(answer.error());
  }
  note_toasts(*answer);
  add_to_answer(answer->text);
  reply.typed_secret = reply.typed_secret || answer->typed_secret;
  return {};
}

Result<> StepContext::try_act(Arguments command) {
  Result<> outcome = act(std::move(command));
  if (outcome) {
    return outcome;
  }
  const Code code = outcome.error().code;
  add_to_answer("! " + outcome.error().message);
  return is_nonfatal(code) || code == Code::unsupported || code == Code::bad_input ? Result<>() : outcome;
}

Result<bool> StepContext::is_platform(std::string_view platform) const {
  return TRY(player.platform()) == platform;
}

Result<SelectorMatch> StepContext::look_for(const Json& selector) {
  const bool in_pixels = TRY(is_platform("android"));
  ProcedureReply<SelectorMatch> answer =
      TRY(player.client().call(find_selector, {selector, in_pixels, !state.has_chosen_option}));
  note_toasts(answer);
  append_line(answer.output.description, answer.text);
  return std::move(answer.output);
}

/// No command can set this permission on iOS, so the prompt gets the answer that the flow's `permissions` give.
Result<> StepContext::answer_notification_prompt() {
  const SelectorMatch button = TRY(look_for(state.notification_button));
  if (!button.found) {
    return {};
  }
  add_to_answer("answered the notification prompt with " + button.description);
  return try_act({"tap", {button.target}});
}

Result<SelectorMatch> StepContext::find_once(const Json& selector) {
  TRY(check_selector(selector));
  SelectorMatch match = TRY(look_for(selector));
  if (match.asks_about_notifications && !state.notification_button.empty()) {
    TRY(answer_notification_prompt());
    return look_for(selector);
  }
  if (!state.page_globals.empty() && state.document_with_globals != match.instance) {
    state.document_with_globals = match.instance;
    TRY(player.run({"web eval", {fmt::format("void Object.assign(window, {})", json_line(state.page_globals))}}));
    return look_for(selector);
  }
  return match;
}

Result<Rect> StepContext::screen() {
  return TRY(find_once(Json::object())).screen;
}

bool StepContext::matches_toast(const Json& selector) const {
  const Json& text = selector.is_object() ? member(selector, "text") : selector;
  return !passed(state.toast_expiry) && !selector.contains("id") && matches_whole(scalar_text(text), state.toast);
}

Result<SelectorMatch> StepContext::wait_for(const Json& selector, bool optional, std::optional<Millis> timeout) {
  const Instant deadline =
      state.last_input + timeout.value_or(optional ? k_maestro_optional_timeout : k_maestro_timeout);
  for (;; TRY(player.cancel().sleep(k_maestro_poll_interval))) {
    SelectorMatch match = TRY(find_once(selector));
    if (match.found || (timeout && matches_toast(selector))) {
      return match;
    }
    if (passed(deadline)) {
      return nothing_matches(selector, match);
    }
  }
}

Result<> StepContext::expect(const Json& condition, Millis timeout) {
  if (const std::string platform = fold_case(text_at(condition, "platform"));
      !platform.empty() && !TRY(is_platform(platform))) {
    return fail(Code::assertion_failed, "the platform is not " + platform);
  }
  if (condition.contains("true") && !is_truthy(scalar_text(condition["true"]))) {
    return fail(Code::assertion_failed, "the condition is " + quote(cut(scalar_text(condition["true"]), 80)));
  }
  if (condition.contains("visible")) {
    add_to_answer(TRY(wait_for(condition["visible"], false, timeout)).description);
  }
  return condition.contains("notVisible") ? expect_absence(condition["notVisible"], timeout) : Result<>();
}

Result<> StepContext::expect_absence(const Json& selector, Millis timeout) {
  const Instant deadline = state.last_input + timeout;
  for (Instant absent_enough = after(k_absence_duration);; TRY(player.cancel().sleep(k_maestro_poll_interval))) {
    const bool is_last_look = passed(absent_enough);
    const SelectorMatch match = TRY(find_once(selector));
    if (!match.found && is_last_look) {
      return {};
    }
    if (match.found && passed(deadline)) {
      return fail(Code::assertion_failed,
                  fmt::format("{} is still in view: {}", selector_text(selector), match.description));
    }
    if (match.found) {
      absent_enough = after(k_absence_duration);
    }
  }
}

Result<std::string> StepContext::point_on_screen(const std::string& text, const Rect& screen) const {
  const auto [point, is_percent] = TRY(parse_maestro_point(text));
  if (is_percent) {
    return point_at_percent(point, screen);
  }
  return fmt::format("{},{}{}", point.x, point.y, TRY(is_platform("android")) ? "px" : "");
}

}  // namespace tapsight
