#include "protocols/xcuitest/hid.hpp"

#include <algorithm>
#include <map>

namespace tapsight {
namespace {

constexpr int k_key_a = 4;
/// The characters of consecutive USB key codes, from `k_key_a` on. A zero is a key that types nothing.
constexpr std::string_view k_plain_keys{"abcdefghijklmnopqrstuvwxyz1234567890\n\0\0\t -=[]\\\0;'`,./", 53};
constexpr std::string_view k_shifted_keys{"ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()\0\0\0\0\0_+{}|\0:\"~<>?", 53};

/// How far a finger slides to leave a button. A button stays pressed until the finger is 70 points past its edge.
constexpr double k_slide_away_distance = 150;

}  // namespace

std::optional<std::vector<Chord>> chords_for_text(std::string_view text) {
  std::vector<Chord> chords;
  for (const char character : text) {
    const size_t plain = k_plain_keys.find(character);
    const size_t index = std::min(plain, k_shifted_keys.find(character));
    if (character == '\0' || index == std::string_view::npos) {
      return std::nullopt;
    }
    chords.push_back(
        {index == plain ? std::vector<int>() : std::vector{k_shift_key}, k_key_a + static_cast<int>(index)});
  }
  return chords;
}

std::optional<Chord> chord_for_key(Key key) {
  static const std::map<Key, int> key_codes = {
      {Key::enter, 40},   {Key::escape, 41},         {Key::backspace, 42}, {Key::tab, 43},       {Key::move_home, 74},
      {Key::page_up, 75}, {Key::delete_forward, 76}, {Key::move_end, 77},  {Key::page_down, 78}, {Key::right, 79},
      {Key::left, 80},    {Key::down, 81},           {Key::up, 82}};
  if (key == Key::select_all) {
    return Chord{{k_command_key}, k_key_a, k_key_time, 100ms};
  }
  if (key == Key::text_end) {
    return Chord{{k_command_key}, key_codes.at(Key::down), k_key_time, 100ms};
  }
  return key_codes.contains(key) ? std::optional(Chord{{}, key_codes.at(key)}) : std::nullopt;
}

HidScript chord_script(const std::vector<Chord>& chords) {
  HidScript script;
  Millis now = 0ms;
  for (const Chord& chord : chords) {
    std::vector<int> keys = chord.modifiers;
    keys.push_back(chord.key);
    for (const bool down : {true, false}) {
      for (const int key : keys) {
        script.push_back({now, HidEvent::Kind::key, down, key});
      }
      std::ranges::reverse(keys);
      now += down ? chord.hold : chord.pause;
    }
  }
  return script;
}

std::optional<HidScript> button_script(Key key) {
  if (key != Key::home && key != Key::recents && key != Key::lock) {
    return std::nullopt;
  }
  HidScript script;
  for (int step = 0; step < (key == Key::recents ? 4 : 2); ++step) {  // Two presses of Home open the app switcher.
    script.push_back({step * 60ms, HidEvent::Kind::button, step % 2 == 0,
                      static_cast<int>(key == Key::lock ? IosButton::lock : IosButton::home)});
  }
  return script;
}

std::optional<HidScript> one_finger_script(const TouchPath& path) {
  HidScript script;
  bool moved = false;
  for (const TouchEvent& event : touch_events(path)) {
    if (event.fingers.size() > 1) {
      return std::nullopt;
    }
    const bool lifts = event.phase == TouchEvent::Phase::up;
    const Point point = event.fingers[0].point;
    // UIKit keeps the last move's velocity, so a finger that has stopped must repeat its position.
    if (lifts && moved && event.at - script.back().at > 100ms) {
      script.push_back({event.at - 50ms, HidEvent::Kind::touch, true, 0, point});
    }
    script.push_back({event.at, HidEvent::Kind::touch, !lifts, 0, point});
    moved = event.phase == TouchEvent::Phase::move;
  }
  return script;
}

HidScript downsample_moves(const HidScript& script, Millis gap) {
  const auto is_down = [&](size_t at) { return script[at].kind == HidEvent::Kind::touch && script[at].down; };
  HidScript kept;
  for (size_t i = 0; i < script.size(); ++i) {
    // The first move crosses the touch slop, and the last sets where the finger ends.
    const bool midway =
        i >= 2 && i + 1 < script.size() && is_down(i - 2) && is_down(i - 1) && is_down(i) && is_down(i + 1);
    if (!midway || script[i].at >= kept.back().at + gap) {
      kept.push_back(script[i]);
    }
  }
  return kept;
}

HidScript slide_away_script(Point finger) {
  const Point end =
      finger + Point{0, finger.y > k_slide_away_distance + 50 ? -k_slide_away_distance : k_slide_away_distance};
  // Start at the finger's position, so that this is a drag and not a tap even if the finger was already lifted.
  return {{0ms, HidEvent::Kind::touch, true, 0, finger},
          {16ms, HidEvent::Kind::touch, true, 0, end},
          {200ms, HidEvent::Kind::touch, true, 0, end},
          {250ms, HidEvent::Kind::touch, false, 0, end}};
}

std::optional<Pinch> as_pinch(const TouchPath& path) {
  if (path.strokes.size() != 2 || path.strokes[0].size() != path.strokes[1].size()) {
    return std::nullopt;
  }
  const Stroke& first = path.strokes[0];
  const Stroke& second = path.strokes[1];
  Pinch pinch{(first[0].point + second[0].point) * 0.5, (first[0].point - second[0].point).length() / 2};
  const double start_offset = first[0].point.x - pinch.centre.x;
  for (size_t i = 0; i < first.size(); ++i) {
    const Point offset = first[i].point - pinch.centre;
    if (std::abs(offset.y) > 0.01 || offset.x * start_offset <= 0 ||
        (second[i].point + offset - pinch.centre).length() > 0.01) {
      return std::nullopt;
    }
    if (i > 0 && first[i].point != first[i - 1].point) {
      pinch.scale = offset.x / start_offset;
      pinch.duration = first[i].at;
    }
  }
  if (pinch.duration == 0ms) {
    pinch.duration = path.duration();
  }
  return path.lands && path.lifts ? std::optional(pinch) : std::nullopt;
}

}  // namespace tapsight
