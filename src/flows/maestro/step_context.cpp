#include "flows/maestro/step_context.hpp"

#include <re2/re2.h>

#include "engine/memory/notice.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

constexpr Millis k_toast_duration = 3500ms;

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

Result<MaestroPoint> parse_maestro_point(const std::string& text) {
  Point point;
  std::string percent;
  if (!RE2::FullMatch(text, R"(\s*(-?[\d.]+)(%?)\s*,\s*(-?[\d.]+)%?\s*)", &point.x, &percent, &point.y) ||
      (!percent.empty() && (std::min(point.x, point.y) < 0 || std::max(point.x, point.y) > 100))) {
    return bad_value(text, quote(cut(text, 40)) + " is not a point", "write it as 50%,20% or as 100,200");
  }
  return MaestroPoint{point, !percent.empty()};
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

Result<SelectorMatch> StepContext::find_once(const Json& selector) {
  TRY(check_selector(selector));
  const bool in_pixels = TRY(is_platform("android"));
  ProcedureReply<SelectorMatch> answer = TRY(player.client().call(find_selector, {selector, in_pixels}));
  note_toasts(answer);
  append_line(answer.output.description, answer.text);
  return std::move(answer.output);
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
      return fail(Code::not_found,
                  fmt::format("nothing in view matches {}{}", selector_text(selector),
                              match.description.empty() ? "" : "; the nearest: " + match.description),
                  "a pattern must match the whole text");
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
  for (const Instant deadline = state.last_input + timeout; condition.contains("notVisible");
       TRY(player.cancel().sleep(k_maestro_poll_interval))) {
    const SelectorMatch match = TRY(find_once(condition["notVisible"]));
    if (!match.found) {
      break;
    }
    if (passed(deadline)) {
      return fail(Code::assertion_failed,
                  fmt::format("{} is still in view: {}", selector_text(condition["notVisible"]), match.description));
    }
  }
  return {};
}

Result<std::string> StepContext::point_in(const std::string& text, const Rect& box) const {
  const auto [point, is_percent] = TRY(parse_maestro_point(text));
  if (!is_percent) {
    return box.origin() == Point() && TRY(is_platform("android"))
               ? fmt::format("{},{}px", point.x, point.y)
               : fmt::format("{},{}", box.x + point.x, box.y + point.y);
  }
  return fmt::format("{},{}", std::floor(box.x + std::min(box.width * point.x / 100, box.width - 1)),
                     std::floor(box.y + std::min(box.height * point.y / 100, box.height - 1)));
}

}  // namespace tapsight
