#include "protocols/devtools/page_input.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "gesture/paths.hpp"

namespace tapsight {
namespace {

#ifdef __APPLE__
constexpr int k_shortcut_modifier = 4;
#else
constexpr int k_shortcut_modifier = 2;
#endif

constexpr Millis k_min_press_time = 20ms;
constexpr Millis k_long_press_time = 500ms;
constexpr int k_max_drop_corrections = 4;

/// Text of more bytes than this is inserted in one piece, like a keyboard's word suggestion.
constexpr size_t k_max_key_by_key_length = 500;

Json touch_params(const TouchEvent& event, double zoom, double timestamp) {
  constexpr std::array k_types{"touchStart", "touchMove", "touchEnd"};
  Json points = Json::array();
  for (const Finger& finger : event.fingers) {
    points.push_back({{"id", finger.id}, {"x", finger.point.x / zoom}, {"y", finger.point.y / zoom}});
  }
  return {{"type", k_types.at(static_cast<size_t>(event.phase))},
          {"touchPoints", std::move(points)},
          {"timestamp", timestamp}};
}

/// The `code` of the key event for an upper-case letter, a digit or a space. Empty for any other character.
std::string keyboard_code(char c) {
  if (std::isalnum(c) != 0) {
    return fmt::format("{}{}", std::isdigit(c) != 0 ? "Digit" : "Key", c);
  }
  return c == ' ' ? "Space" : "";
}

/// Whether some keyboard has a key for the character that begins with this byte. From U+3000 on, as for Chinese,
/// Japanese, Korean and emoji, an input method composes it.
bool has_key(char first_byte) {
  const auto byte = static_cast<unsigned char>(first_byte);
  return byte == '\n' || (byte >= ' ' && byte <= '~') || (byte >= 0xC2 && byte < 0xE3);
}

}  // namespace

struct KeyStroke {
  std::string key;
  std::string code;
  int key_code = 0;  ///< Windows' virtual key code, which pages see as `keyCode`.
  std::string text;
  std::string command;  ///< An editing command. A Mac's shortcuts are menu items, which a key event does not reach.
};

namespace {

const std::map<Key, KeyStroke>& key_strokes() {
  static const std::map<Key, KeyStroke> strokes = {
      {Key::enter, {"Enter", "Enter", 13, "\r"}},
      {Key::tab, {"Tab", "Tab", 9}},
      {Key::escape, {"Escape", "Escape", 27}},
      {Key::backspace, {"Backspace", "Backspace", 8}},
      {Key::left, {"ArrowLeft", "ArrowLeft", 37}},
      {Key::up, {"ArrowUp", "ArrowUp", 38}},
      {Key::right, {"ArrowRight", "ArrowRight", 39}},
      {Key::down, {"ArrowDown", "ArrowDown", 40}},
      {Key::move_home, {"Home", "Home", 36}},
      {Key::move_end, {"End", "End", 35}},
      {Key::page_up, {"PageUp", "PageUp", 33}},
      {Key::page_down, {"PageDown", "PageDown", 34}},
      {Key::delete_forward, {"Delete", "Delete", 46}},
      {Key::select_all, {"a", "KeyA", 65, "", "selectAll"}},
      {Key::text_end, {"End", "End", 35, "", "moveToEndOfDocument"}},
  };
  return strokes;
}

}  // namespace

bool is_page_key(Key key) {
  return key_strokes().contains(key);
}

void cancel_touches(Cdp& cdp, const Tab& tab) {
  cdp.call(tab.session, "Input.dispatchTouchEvent", {{"type", "touchCancel"}, {"touchPoints", Json::array()}},
           {.deadline = after(500ms)});
}

Result<> PageInput::await_delivery(int id, std::string_view action) {
  // If the input opens a dialog or another tab, no reply comes. That interruption counts as success.
  const CdpReply reply = m_cdp.await(id, {after(5s), &m_cancel, [&] { return m_tabs.is_blocked(m_tab); }});
  if (reply.ok() || reply.status == CdpReply::Status::interrupted) {
    return {};
  }
  m_tab.hung = reply.status == CdpReply::Status::timed_out;
  return cdp_failure(reply, action, Sent::unknown);
}

Result<> PageInput::touch(const TouchPath& path) {
  const Instant start = Clock::now();
  const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  const bool is_tap = !path.paced && path.duration() == k_tap_time;
  // A path that is not paced is sent without waiting, with timestamps in the past. A tap still keeps its finger down
  // for a frame, so that the page can run the work that it scheduled on touchstart.
  const Millis waited_time = is_tap ? k_min_press_time : 0ms;
  const Millis skipped_time = path.paced ? 0ms : path.duration() - waited_time;
  const double first_timestamp = now - seconds(skipped_time);
  if (is_tap) {
    // This resets the browser's gesture detector, so that two commands' taps on one spot make no double tap.
    m_cdp.post(m_tab.session, "Emulation.setEmitTouchEventsForMouse", {{"enabled", false}});
  }
  int last_id = 0;
  size_t fingers_down = 0;
  bool has_moved_yet = false;
  for (TouchEvent& event : touch_events(path)) {
    // A touchEnd with no points lifts all fingers, so it lists points only if other fingers stay down.
    const bool lifts = event.phase == TouchEvent::Phase::up;
    fingers_down = lifts ? fingers_down - std::min(fingers_down, event.fingers.size()) : event.fingers.size();
    if (fingers_down == 0) {
      event.fingers.clear();
    }
    const bool checks_target = is_tap && path.is_aimed && lifts && last_id != 0;
    if (checks_target) {
      TRY(await_delivery(last_id, "touch the screen"));
    }
    if (event.at > skipped_time) {
      if (const auto status = m_cdp.listen({start + event.at - skipped_time, &m_cancel});
          status != CdpReply::Status::timed_out) {
        cancel_touches(m_cdp, m_tab);
        return cdp_failure({status}, "touch the screen",
                           status == CdpReply::Status::cancelled ? Sent::yes : Sent::unknown);
      }
    }
    const bool moves_after_long_press = event.phase == TouchEvent::Phase::move && !std::exchange(has_moved_yet, true) &&
                                        event.at >= k_long_press_time && path.strokes.size() == 1 && path.lands &&
                                        path.lifts;
    if (moves_after_long_press && m_tabs.is_own_browser() && ask_agent("holdsDraggable()").value_or(false)) {
      return drag_and_drop(path.strokes[0], start);
    }
    if (checks_target && ask_agent("wouldTapMiss()").value_or(false)) {
      const bool has_moved = ask_agent("hasTargetMoved()").value_or(true);
      cancel_touches(m_cdp, m_tab);
      if (!has_moved) {
        return fail(
            Code::moving,
            "another control appeared under the finger or is too near it, so the tap was cancelled before it lifted",
            "if the press has opened what you wanted, go on from there", Sent::yes);
      }
      return fail(Code::moving, "the page moved the target from under the finger, so the tap was cancelled",
                  "run the command again", Sent::yes);
    }
    last_id = m_cdp.post(m_tab.session, "Input.dispatchTouchEvent",
                         touch_params(event, m_tab.zoom, first_timestamp + seconds(event.at)));
  }
  return await_delivery(last_id, "touch the screen");
}

/// As on a phone, the touch is cancelled and the page gets drag events. The browser makes those only for a mouse.
Result<> PageInput::drag_and_drop(const Stroke& stroke, Instant start) {
  cancel_touches(m_cdp, m_tab);
  const Point end = stroke.back().point;
  agent_answer(fmt::format("aimDrop({}, {})", end.x / m_tab.zoom, end.y / m_tab.zoom));
  const Result<Point> reached = drag_to_target(stroke, start);
  if (!reached) {
    m_cdp.post(m_tab.session, "Input.cancelDragging");
    std::ignore = send_mouse("mouseReleased", {-1, -1});
    return Failure(reached.error());
  }
  return send_mouse("mouseReleased", *reached);
}

/// The path bends to follow the target, since a page may show more drop zones once something is picked up.
Result<Point> PageInput::drag_to_target(const Stroke& stroke, Instant start) {
  const Point from = stroke.front().point;
  const Point planned_end = stroke.back().point;
  Point end = planned_end;
  TRY(send_mouse("mousePressed", from));
  for (const Waypoint& step : stroke) {
    m_cdp.listen({start + step.at, &m_cancel});
    end = drop_point().value_or(end);
    const double share = (step.point - from).length() / std::max((planned_end - from).length(), 1.0);
    TRY(send_mouse("mouseMoved", step.point + (end - planned_end) * share));
  }
  for (int correction = 0; correction < k_max_drop_corrections; ++correction) {
    const std::optional<Point> now = drop_point();
    if (!now) {
      break;
    }
    if ((*now - end).length() < 1) {
      return end;
    }
    end = *now;
    // The first move enters the target, and the second asks whether it takes the drop.
    TRY(send_mouse("mouseMoved", end));
    TRY(send_mouse("mouseMoved", end));
  }
  return fail(Code::moving, "the page moved or covered the target during the drag, so nothing was dropped",
              "see what is there now: tapsight ui", Sent::yes);
}

std::optional<Point> PageInput::drop_point() {
  const Json point = agent_answer("dropPoint()");
  return point.is_object() ? std::optional(Point{number_at(point, "x"), number_at(point, "y")} * m_tab.zoom)
                           : std::nullopt;
}

Result<> PageInput::send_mouse(const char* type, Point point) {
  const Json params = {{"type", type}, {"x", point.x / m_tab.zoom}, {"y", point.y / m_tab.zoom}, {"button", "left"}};
  return await_delivery(m_cdp.post(m_tab.session, "Input.dispatchMouseEvent", params), "drag");
}

int PageInput::post_key(const KeyStroke& stroke) {
  const bool capital = stroke.key.size() == 1 && std::isupper(stroke.key[0]) != 0;
  Json params = {{"type", "keyDown"},   {"key", stroke.key},
                 {"code", stroke.code}, {"windowsVirtualKeyCode", stroke.key_code},
                 {"text", stroke.text}, {"modifiers", capital ? 8 : 0}};
  if (!stroke.command.empty()) {
    params.update({{"modifiers", k_shortcut_modifier}, {"commands", {stroke.command}}});
  }
  m_cdp.post(m_tab.session, "Input.dispatchKeyEvent", params);
  params.update({{"type", "keyUp"}, {"text", ""}, {"commands", Json::array()}});
  return m_cdp.post(m_tab.session, "Input.dispatchKeyEvent", params);
}

Result<> PageInput::insert(std::string_view text, bool is_composed) {
  // An input method's keys all have this name and code.
  Json key = {{"type", "rawKeyDown"}, {"key", "Unidentified"}, {"windowsVirtualKeyCode", 229}};
  m_cdp.post(m_tab.session, "Input.dispatchKeyEvent", key);
  if (is_composed) {
    const size_t end = count_characters(text);
    m_cdp.post(m_tab.session, "Input.imeSetComposition",
               {{"text", text}, {"selectionStart", end}, {"selectionEnd", end}});
  }
  m_cdp.post(m_tab.session, "Input.insertText", {{"text", text}});
  key["type"] = "keyUp";
  return await_delivery(m_cdp.post(m_tab.session, "Input.dispatchKeyEvent", key), "type");
}

Json PageInput::agent_answer(std::string_view expression) {
  const Json params = {{"expression", fmt::format("window.__tapsight?.{}", expression)}, {"returnByValue", true}};
  const CdpReply reply = m_cdp.call(m_tab.session, "Runtime.evaluate", params,
                                    {after(5s), &m_cancel, [&] { return m_tabs.is_blocked(m_tab); }});
  return reply.value();
}

std::optional<bool> PageInput::ask_agent(std::string_view expression) {
  const Json answer = agent_answer(expression);
  return answer.is_boolean() ? std::optional(answer.get<bool>()) : std::nullopt;
}

Result<> PageInput::type(std::string_view text) {
  const bool uses_keys = text.size() <= k_max_key_by_key_length;
  // Typing stops if the field loses the focus. Otherwise a space could press a button of a dialog that a key opened.
  const bool began_in_field = text.size() > 1 && ask_agent("takesText()").value_or(true);
  while (!text.empty()) {
    const char c = text[0];
    size_t length = character_offset(text, 1);
    if (!uses_keys || !has_key(c)) {
      length = uses_keys ? std::ranges::find_if(text, has_key) - text.begin() : text.size();
      TRY(insert(text.substr(0, length), uses_keys && static_cast<unsigned char>(c) > 0x7F));
    } else if (c == '\n') {
      TRY(press(Key::enter));
    } else {
      const std::string key(text.substr(0, length));
      const char upper = length == 1 ? static_cast<char>(std::toupper(c)) : '\0';
      const std::string code = keyboard_code(upper);
      TRY(await_delivery(post_key({key, code, code.empty() ? 0 : upper, key}), "type"));
    }
    text.remove_prefix(length);
    if (began_in_field && !text.empty() && c != '\n' &&
        (!ask_agent("takesText()").value_or(true) || m_tabs.is_blocked(m_tab))) {
      return fail(
          Code::no_focus,
          fmt::format("the field lost the focus, so the last {} characters were not typed", count_characters(text)), "",
          Sent::yes);
    }
  }
  return {};
}

Result<> PageInput::press(Key key) {
  const auto stroke = key_strokes().find(key);
  if (stroke == key_strokes().end()) {
    return fail(Code::unsupported, "a web page has no such button", "use button back, or tapsight open URL");
  }
  return await_delivery(post_key(stroke->second), "press a key");
}

Result<> PageInput::paste_clipboard() {
  return await_delivery(post_key({"v", "KeyV", 86, "", "paste"}), "paste");
}

}  // namespace tapsight
