#include "platforms/android/routes/stock_route.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "gesture/paths.hpp"
#include "platforms/android/routes/agent_process.hpp"
#include "platforms/android/system.hpp"

namespace tapsight {
namespace {

/// From this API level, an `input` command takes tens of milliseconds. Before it, each one starts a Java process.
constexpr int k_fast_input_api_level = 31;
constexpr int k_motionevent_api_level = 29;
constexpr std::string_view k_backspace_and_delete_codes = "67 112";

Failure needs_agent(std::string_view what) {
  return fail(Code::unsupported, fmt::format("without the agent, this device cannot {}", what),
              "see why it does not run: tapsight android init");
}

std::string coordinates(Point point) {
  return fmt::format("{} {}", rounded(point.x), rounded(point.y));
}

/// Returns `input motionevent` commands for a path. Each command is slow, so moves that are close in time are dropped.
std::string motion_script(const TouchPath& path) {
  using Phase = TouchEvent::Phase;
  const std::vector<TouchEvent> events = touch_events(path);
  std::vector<std::string> calls;
  const TouchEvent* previous = nullptr;
  for (size_t i = 0; i < events.size(); ++i) {
    const TouchEvent& event = events[i];
    const Millis gap = previous == nullptr ? 0ms : event.at - previous->at;
    const bool moving = previous != nullptr && previous->phase == Phase::move;
    if (moving && event.phase == Phase::move && gap < 80ms && i + 1 < events.size() &&
        events[i + 1].phase == Phase::move) {
      continue;
    }
    const std::string position = coordinates(event.fingers[0].point);
    if (gap >= 200ms || (previous != nullptr && previous->phase == Phase::up)) {
      calls.push_back(fmt::format("sleep {:g}", seconds(std::max(gap - 30ms, 0ms))));
      if (moving && event.phase == Phase::up) {
        calls.push_back("input motionevent MOVE " + position);  // Otherwise the finger keeps its velocity.
      }
    }
    const char* action = std::array{"DOWN", "MOVE", "UP"}.at(static_cast<size_t>(event.phase));
    calls.push_back(fmt::format("input motionevent {} {}", action, position));
    previous = &event;
  }
  return join(calls, "; ");
}

AndroidDisplay parse_display(const std::string& output) {
  const std::string_view prefix = std::string_view(output).substr(0, output.find('<'));
  AndroidDisplay display;
  RE2::FullMatch(last_match(prefix, RE2(R"(size: (\d+x\d+))")), R"((\d+)x(\d+))", &display.size.x, &display.size.y);
  display.density = parse_number(last_match(prefix, RE2(R"(density: (\d+))"))).value_or(0) / 160;
  RE2::PartialMatch(output, R"re(<hierarchy[^>]* rotation="(\d)")re", &display.rotation);
  display.size = display.rotation % 2 == 0 ? display.size : Point{display.size.y, display.size.x};
  return display;
}

}  // namespace

Result<std::string> input_script(const TouchPath& path, int api_level) {
  const Stroke& stroke = path.strokes[0];
  const Point from = stroke.front().point;
  const Point to = stroke.back().point;
  if (path.strokes.size() > 1) {
    if (path.strokes[1].front().at < stroke.back().at) {
      return needs_agent("take two fingers");
    }
    return api_level >= k_fast_input_api_level ? Result<std::string>(motion_script(path))
                                               : needs_agent("tap twice in time");
  }
  const auto swipe = [&](Millis duration) {
    return fmt::format("input swipe {} {} {}", coordinates(from), coordinates(to), duration.count());
  };
  const bool lands_and_lifts = path.lands && path.lifts;
  if (lands_and_lifts && from == to) {
    return path.duration() <= k_tap_time ? "input tap " + coordinates(from) : swipe(path.duration());
  }
  const bool pauses_at_end = stroke.size() > 1 && stroke[stroke.size() - 2].point == to;
  const bool pauses_at_start = stroke.size() > 1 && stroke[1].at >= 200ms;
  if (lands_and_lifts && !pauses_at_end) {
    return swipe(path.duration());
  }
  if (lands_and_lifts && !pauses_at_start && api_level < k_fast_input_api_level) {
    return swipe(Millis(rounded((to - from).length() * 3)) + 200ms);  // A slow swipe causes little fling.
  }
  if (api_level >= k_motionevent_api_level) {
    return motion_script(path);
  }
  return lands_and_lifts
             ? Result<std::string>(fmt::format("input draganddrop {} {} 1000", coordinates(from), coordinates(to)))
             : needs_agent("keep a finger down");
}

Result<std::string> typing_script(std::string_view text) {
  if (!RE2::FullMatch({text.data(), text.size()}, "[ -~\t\n]*")) {
    return needs_agent("type anything but ASCII");
  }
  // `input text` reads %s as a space and has no escape for it, so a part ends at each %.
  static const RE2 part_pattern("([^%]*%|[^%]+)");
  std::vector<std::string> calls;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string part; RE2::Consume(&rest, part_pattern, &part);) {
    calls.push_back("input text " + shell_quote(part));
  }
  return join(calls, " && ");
}

Result<std::string> screencap(const Adb& adb, const Cancel& cancel) {
  ShellOutput shot = TRY(adb.shell("screencap -p", {.cancel = &cancel}));
  // On a foldable, screencap defaults to the first display, which may be off.
  if (std::string id; shot.error.find("Multiple displays") != std::string::npos &&
                      RE2::PartialMatch(TRY(adb.shell("dumpsys display | grep mViewports")).out,
                                        R"(isActive=true, displayId=0, uniqueId='local:(\d+)')", &id)) {
    shot = TRY(adb.shell("screencap -p -d " + id, {.cancel = &cancel}));
  }
  const size_t start = shot.out.find("\x89PNG");
  if (start == std::string::npos) {
    return fail(Code::unsupported, "screencap gave no picture: " + quote(cut(normalize_space(shot.error), 200)),
                "an app can forbid pictures of itself; read it with: tapsight ui");
  }
  return shot.out.substr(start);
}

double StockRoute::min_travel() const {
  return api_level >= k_fast_input_api_level ? 1 : 16;  // `input swipe` sends no move to its final point.
}

Result<std::string> StockRoute::dump(const Cancel& cancel) {
  ShellOutput output;
  for (const char* flag : {"--windows", "", ""}) {
    // uiautomator exits with 0 even on failure, so only a new file shows success.
    output = TRY(m_adb.shell(fmt::format("f=/data/local/tmp/tapsight-$$.xml; wm size; wm density; "
                                         "uiautomator dump {} $f >&2; cat $f 2>/dev/null; rm -f $f",
                                         flag),
                             {30s, &cancel}));
    if (output.out.find("<node") != std::string::npos) {
      return output.out;
    }
    if (output.error.find("idle state") != std::string::npos) {
      return fail(Code::timeout,
                  "the screen never comes to rest, and without the agent it cannot be read until it does",
                  "tapsight screenshot, or see why there is no agent: tapsight android init");
    }
  }
  if (output.error.find("null root") != std::string::npos || output.out.find('<') != std::string::npos) {
    return output.out.substr(0, output.out.find('<')) + "<hierarchy/>";
  }
  return normalize_space(output.error).empty() || RE2::PartialMatch(output.error, "Killed|already registered")
             ? uiautomation_in_use()
             : fail(Code::device_unavailable, "uiautomator failed: " + quote(cut(normalize_space(output.error), 300)),
                    "try again");
}

Result<NativeReading> StockRoute::read(const ReadRequest& /*request*/, bool after_input, Instant /*deadline*/,
                                       const Cancel& cancel) {
  const std::string output = TRY(dump(cancel));
  NativeReading native{.display = parse_display(output)};
  Reading& reading = native.reading;
  reading.tree = TRY(live_tree(std::string_view(output).substr(output.find('<')), native.display));
  if (const std::string& package = reading.tree.page; package.empty()) {
    reading.pending.push_back({Pending::Kind::loading, "the app's window is missing from the tree"});
  } else if (!m_packages_without_kit.contains(package)) {
    reading.app = AppState::from(TRY(call_kit(package, "state", "", cancel)));
  }
  // uiautomator takes the screen to be idle when accessibility events stop, but Compose never sends it any.
  if (after_input && output.find("ComposeView") != std::string::npos) {
    reading.pending.push_back({Pending::Kind::unconfirmed});
  }
  const auto field = std::ranges::find_if(
      reading.tree.nodes, [](const Node& node) { return node.focused && node.role == Role::text_field; });
  m_focused_length = field == reading.tree.nodes.end() ? 0 : count_characters(field->value);
  return native;
}

Result<> StockRoute::run_input(const std::string& script, Millis duration, const Cancel& cancel) {
  // The script ignores SIGHUP, so that it still lifts the finger if the connection drops.
  const ShellOutput output = TRY(m_adb.shell("trap '' HUP; " + script, {duration + 30s, &cancel, true}));
  if (output.status == 0 && output.error.find("Exception") == std::string::npos) {
    return {};
  }
  return output.error.find("INJECT_EVENTS") != std::string::npos
             ? input_forbidden()
             : input_lost({.message = "input failed with " + output.summary()});
}

Result<> StockRoute::touch(const TouchPath& path, const Cancel& cancel) {
  m_finger_position = path.strokes[0].back().point;
  return run_input(TRY(input_script(path, api_level)), path.duration(), cancel);
}

void StockRoute::abandon_touch() {
  // Older versions have no CANCEL, so the finger moves off the control before it lifts.
  std::ignore =
      m_adb.shell(api_level >= k_fast_input_api_level ? "input motionevent CANCEL " + coordinates(m_finger_position)
                                                      : "input motionevent MOVE 0 0; input motionevent UP 0 0");
}

Result<> StockRoute::type(std::string_view text, const Cancel& cancel) {
  return run_input(TRY(typing_script(text)), 50ms * text.size(), cancel);
}

Result<> StockRoute::paste(std::string_view /*text*/, const Cancel& /*cancel*/) {
  return needs_agent("paste");
}

Result<> StockRoute::press(Key key, const Cancel& cancel) {
  if (key != Key::select_all) {
    return run_input(fmt::format("input keyevent {}", key_code(key)), 0ms, cancel);
  }
  // `input` has no Ctrl+A before API 33. Deleting the text is equivalent, since the selection is about to be replaced.
  const std::vector<std::string_view> key_codes(std::max<size_t>(m_focused_length, 1), k_backspace_and_delete_codes);
  return run_input(fmt::format("input keyevent {}", fmt::join(key_codes, " ")), 100ms * m_focused_length, cancel);
}

Result<std::string> StockRoute::capture(double /*scale*/, const Cancel& cancel) {
  return screencap(m_adb, cancel);
}

Result<Json> StockRoute::call_kit(const std::string& package, std::string_view method, std::string_view argument,
                                  const Cancel& cancel) {
  const ShellOutput output = TRY(m_adb.shell(
      fmt::format("content call --uri {} --method {} {}", shell_quote(fmt::format("content://{}.tapsight", package)),
                  method, argument.empty() ? "" : "--arg " + shell_quote(argument)),
      {.cancel = &cancel}));
  std::string json;
  if (!RE2::PartialMatch(output.out, R"((?s)Bundle\[\{json=(.*)\}\])", &json)) {
    m_packages_without_kit.insert(package);  // Cached, since each call starts a Java process.
    return Json();
  }
  return parse_json(json);
}

}  // namespace tapsight
