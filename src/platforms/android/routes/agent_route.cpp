#include "platforms/android/routes/agent_route.hpp"

#include <array>

#include "base/base64.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// How long the agent may take beyond a request's own duration. A hung app costs 5 s for each query.
constexpr Millis k_agent_extra_time = 20s;
constexpr Millis k_frame_time = 16ms;

Json event_json(Millis at, TouchEvent::Phase phase, const std::vector<Finger>& fingers) {
  constexpr std::array k_phases{"down", "move", "up"};
  Json points = Json::array();
  for (const Finger& finger : fingers) {
    points.push_back({finger.id, finger.point.x, finger.point.y});
  }
  return Json::array({at.count(), k_phases.at(static_cast<size_t>(phase)), std::move(points)});
}

Result<> check_agent_reply(const Json& header, Sent sent) {
  if (const std::string refusal = text_at(header, "refused"); !refusal.empty()) {
    return fail(Code::unsupported, escape(refusal), "tapsight ui");
  }
  const std::string error = text_at(header, "error");
  if (error.find("INJECT_EVENTS") != std::string::npos) {
    return input_forbidden();
  }
  if (!error.empty() || !header.is_object()) {
    return fail(sent == Sent::no ? Code::device_unavailable : Code::outcome_unknown,
                "the agent on the device failed with " + quote(cut(error, 300)),
                "do without it: tapsight daemon stop, then set TAPSIGHT_ANDROID_AGENT=off", sent);
  }
  return {};
}

}  // namespace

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

Result<bool> AgentRoute::reconnect() {
  if (!m_link.is_open() && !socket.empty()) {
    m_link = TRY(AgentLink::open(m_adb, socket));
  }
  return m_link.is_open();
}

Result<> AgentRoute::connect(const Cancel& cancel) {
  if (TRY(reconnect())) {
    return {};
  }
  socket = TRY(start_agent(m_adb, m_idle_timeout, cancel));
  if (TRY(reconnect())) {
    return {};
  }
  TRY(kill_agents(m_adb));  // The agent holds the UiAutomation connection, which the stock commands need.
  return fail(Code::unsupported, "adbd may not connect to its socket");
}

Result<bool> AgentRoute::ping(const Cancel& cancel) {
  return TRY(reconnect()) && call({{"op", "ping"}}, 5s, cancel);
}

Result<AgentReply> AgentRoute::call(const Json& request, Millis timeout, const Cancel& cancel) {
  Result<AgentReply> reply = m_link.call(request, timeout, &cancel);
  if (!reply && reply.error().code == Code::timeout) {  // A hung agent blocks UiAutomation, and may act later.
    socket.clear();
    std::ignore = kill_agents(m_adb);
  }
  return reply;
}

Result<AgentReply> AgentRoute::query(const Json& request, Millis duration, const Cancel& cancel) {
  Result<AgentReply> reply = call(request, duration + k_agent_extra_time, cancel);
  if (!reply && reply.error().code == Code::device_unavailable) {  // The agent's idle timeout may just have ended it.
    TRY(connect(cancel));
    reply = call(request, duration + k_agent_extra_time, cancel);
  }
  if (reply) {
    TRY(check_agent_reply(reply->header, Sent::no));
  }
  return reply;
}

Result<> AgentRoute::send_input(const Json& request, Millis duration, const Cancel& cancel) {
  const Result<AgentReply> reply = call(request, duration + k_agent_extra_time, cancel);
  if (!reply) {
    return input_lost(reply.error());
  }
  return check_agent_reply(reply->header, Sent::unknown);
}

Result<NativeReading> AgentRoute::read(const ReadRequest& request, bool after_input, Instant deadline,
                                       const Cancel& cancel) {
  const AgentReply reply = TRY(query({{"op", "read"},
                                      {"timeout", time_left(deadline).count()},
                                      {"afterInput", after_input},
                                      {"awaitPendingDraw", request.await_pending_draw},
                                      {"whole", request.whole},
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

Result<> AgentRoute::touch(const TouchPath& path, const Cancel& cancel) {
  return send_input({{"op", "touch"}, {"events", agent_events(path)}}, path.duration(), cancel);
}

void AgentRoute::abandon_touch() {
  std::ignore = m_link.call({{"op", "abandon"}}, 2s, nullptr);
}

Result<> AgentRoute::type(std::string_view text, const Cancel& cancel) {
  return send_input({{"op", "type"}, {"text", text}}, 50ms * text.size(), cancel);
}

Result<> AgentRoute::paste(std::string_view text, const Cancel& cancel) {
  return send_input({{"op", "paste"}, {"text", text}}, 0ms, cancel);
}

void AgentRoute::clear_clipboard() {
  std::ignore = m_link.call({{"op", "clearClipboard"}}, 2s, nullptr);
}

Result<> AgentRoute::press(Key key, const Cancel& cancel) {
  return send_input({{"op", key == Key::select_all ? "selectAll" : "key"}, {"code", key_code(key)}}, 0ms, cancel);
}

Result<std::string> AgentRoute::capture(double scale, const Cancel& cancel) {
  return from_base64(TRY(query({{"op", "screenshot"}, {"scale", scale}}, 0ms, cancel)).body);
}

Result<Json> AgentRoute::call_kit(const std::string& package, std::string_view method, std::string_view argument,
                                  const Cancel& cancel) {
  const Json request = {{"op", "kit"}, {"package", package}, {"method", method}, {"argument", argument}};
  const Json response = parse_json(text_at(TRY(query(request, 0ms, cancel)).header, "kit"));
  return response.is_object() ? response : Json();
}

}  // namespace tapsight
