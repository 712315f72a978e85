#include "protocols/uiautomator/agent_client.hpp"

#include <array>

#include "base/base64.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr Millis k_frame_time = 16ms;

Json event_json(Millis at, TouchEvent::Phase phase, const std::vector<Finger>& fingers) {
  constexpr std::array k_phases{"down", "move", "up"};
  Json points = Json::array();
  for (const Finger& finger : fingers) {
    points.push_back({finger.id, finger.point.x, finger.point.y});
  }
  return Json::array({at.count(), k_phases.at(static_cast<size_t>(phase)), std::move(points)});
}

}  // namespace

Result<> check_agent_reply(const Json& header, Sent sent, const std::string& hint) {
  if (const std::string refusal = text_at(header, "refused"); !refusal.empty()) {
    return fail(Code::unsupported, escape(refusal), "tapsight ui");
  }
  const std::string error = text_at(header, "error");
  if (error.find("INJECT_EVENTS") != std::string::npos) {
    return input_forbidden();
  }
  if (!error.empty() || !header.is_object()) {
    return fail(sent == Sent::no ? Code::device_unavailable : Code::outcome_unknown,
                "the agent on the device failed with " + quote(cut(error, 300)), hint, sent);
  }
  return {};
}

Json agent_events(const TouchPath& path) {
  Json events = Json::array();
  std::optional<TouchEvent> previous;
  for (const TouchEvent& event : touch_events(path)) {
    // Up to Android 13 a pause without events keeps the finger's velocity, so a resting finger repeats its position.
    if (previous && previous->phase == TouchEvent::Phase::move && event.phase == TouchEvent::Phase::up) {
      for (Millis at = previous->at + k_frame_time; at <= event.at; at += k_frame_time) {
        events.push_back(event_json(at, previous->phase, previous->fingers));
      }
    }
    events.push_back(event_json(event.at, event.phase, event.fingers));
    previous = event;
  }
  return events;
}

std::string agent_frame(AgentLink& link, double scale, const Cancel& stop) {
  const Json request = {{"op", "screenshot"}, {"scale", scale}, {"jpeg", true}};
  return from_base64(link.call(request, 10s, &stop).value_or(AgentReply()).body);
}

Result<NativeReading> AgentClient::read(const ReadRequest& request, bool after_input, Instant deadline,
                                        const Cancel& cancel) {
  const AgentReply reply = TRY(query({{"op", "read"},
                                      {"timeout", time_left(deadline).count()},
                                      {"afterInput", after_input},
                                      {"awaitPendingDraw", request.await_pending_draw},
                                      {"whole", request.whole},
                                      {"keys", request.keyboard_keys},
                                      {"tags", !request.id.empty() || !request.xpath.empty() || request.locators}},
                                     time_left(deadline), cancel));
  const Json& header = reply.header;
  NativeReading native{.display = {{number_at(header, "width"), number_at(header, "height")},
                                   number_at(header, "density") / 160,
                                   rounded(number_at(header, "rotation")),
                                   rounded(number_at(header, "slop"))}};
  native.reading.tree = TRY(live_tree(reply.body, native.display));
  native.reading.app = AppState::from(parse_json(text_at(header, "kit")));
  add_pending(native.reading.pending, member(header, "pending"));
  const Json& looping = member(header, "endless");
  for (Node& node : native.reading.tree.nodes) {
    node.keeps_moving = std::ranges::any_of(
        looping, [&](const Json& handle) { return handle.is_number() && handle.get<uint64_t>() == node.handle; });
  }
  native.reading.tree.page = text_at(header, "package");
  native.reading.tree.app = normalize_space(text_at(header, "label"));
  for (const Json& toast : member(header, "toasts")) {
    native.toasts.push_back(as_text(toast));
  }
  return native;
}

Result<> AgentClient::touch(const TouchPath& path, const Cancel& cancel) {
  return send_input({{"op", "touch"}, {"events", agent_events(path)}}, path.duration(), cancel);
}

void AgentClient::abandon_touch() {
  std::ignore = m_link.call({{"op", "abandon"}}, 2s, nullptr);
}

Result<> AgentClient::type(std::string_view text, const Cancel& cancel) {
  return send_input({{"op", "type"}, {"text", text}}, 50ms * text.size(), cancel);
}

Result<> AgentClient::paste(std::string_view text, const Cancel& cancel) {
  return send_input({{"op", "paste"}, {"text", text}}, 0ms, cancel);
}

void AgentClient::clear_clipboard() {
  std::ignore = m_link.call({{"op", "clearClipboard"}}, 2s, nullptr);
}

Result<> AgentClient::press(Key key, const Cancel& cancel) {
  return send_input({{"op", key == Key::select_all ? "selectAll" : "key"}, {"code", key_code(key)}}, 0ms, cancel);
}

Result<std::string> AgentClient::capture(double scale, const Cancel& cancel) {
  return from_base64(TRY(query({{"op", "screenshot"}, {"scale", scale}}, 0ms, cancel)).body);
}

Result<Json> AgentClient::call_kit(const std::string& package, std::string_view method, std::string_view argument,
                                   const Cancel& cancel) {
  const Json request = {{"op", "kit"}, {"package", package}, {"method", method}, {"argument", argument}};
  const Json response = parse_json(text_at(TRY(query(request, 0ms, cancel)).header, "kit"));
  return response.is_object() ? response : Json();
}

}  // namespace tapsight
