#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "device/device.hpp"
#include "gesture/touch_path.hpp"

namespace tapsight {

inline constexpr InputTraits k_ios_traits{.touch_slop = 10, .min_travel = 2, .eased_drags = true, .back_key = false};

/// One input event, as a simulator takes it.
struct HidEvent {
  enum class Kind { touch, key, button };

  Millis at;
  Kind kind = Kind::touch;
  bool down = false;  ///< A repeated touch down is a move.
  int code = 0;       ///< A key's USB key code, or idb's number for a button.
  Point point;
};

/// The values are idb's numbers.
enum class IosButton { apple_pay, home, lock, side, siri };

using HidScript = std::vector<HidEvent>;

inline constexpr int k_keyboard_usage_page = 7;
inline constexpr int k_shift_key = 225;
inline constexpr int k_command_key = 227;
inline constexpr Millis k_key_time = 8ms;

/// A key, by its USB key code, with the modifiers that are held during it.
struct Chord {
  std::vector<int> modifiers;
  int key = 0;
  Millis hold = k_key_time;
  Millis pause = k_key_time;  ///< The pause before the next chord.
};

/// The key presses that type a text on a US layout. Empty if some character has no key.
std::optional<std::vector<Chord>> chords_for_text(std::string_view text);
std::optional<Chord> chord_for_key(Key key);
HidScript chord_script(const std::vector<Chord>& chords);

/// Returns the events that press a hardware button. Empty if the key is not one.
std::optional<HidScript> button_script(Key key);

/// Converts a path to touch events. Empty if two fingers are down at once.
std::optional<HidScript> one_finger_script(const TouchPath& path);

/// Drops the moves that come less than `gap` after the previous event.
HidScript downsample_moves(const HidScript& script, Millis gap);

/// iOS has no event that cancels a touch, so the finger slides off whatever it is on before it lifts.
HidScript slide_away_script(Point finger);

/// Two fingers that move apart or together on a horizontal line, at a constant speed. With a scale of 1, they tap.
struct Pinch {
  Point centre;
  double radius = 0;
  double scale = 1;
  Millis duration;
};

std::optional<Pinch> as_pinch(const TouchPath& path);

}  // namespace tapsight
