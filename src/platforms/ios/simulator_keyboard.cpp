#include "platforms/ios/simulator_keyboard.hpp"

#include "idb_proto.inc"
#include "platforms/ios/idb/idb_messages.hpp"

namespace tapsight {
namespace {

constexpr int k_v_key = 25;
constexpr int k_dvorak_v_key = 55;

/// How long iOS is given to take up a keyboard that has just been attached.
constexpr Millis k_attach_time = 300ms;
/// How long a paste is given to read the pasteboard, before the next part of the text replaces it.
constexpr Millis k_paste_time = 300ms;
/// iOS drops all keys while its "Pasted from" banner shows.
constexpr Millis k_paste_banner_time = 3s;

}  // namespace

Result<KeyboardLayout> SimulatorKeyboard::layout(const Cancel& cancel) {
  if (!m_layout) {
    m_layout = TRY(read_keyboard_layout(m_simctl, cancel));
  }
  return *m_layout;
}

Result<> SimulatorKeyboard::type(std::string_view text, const Cancel& cancel) {
  const std::optional<std::vector<Chord>> chords = chords_for_text(text);
  if (!chords) {
    return paste(text, cancel);
  }
  if (TRY(layout(cancel)) == KeyboardLayout::us) {
    return press_chords(*chords, cancel);
  }
  // Enter and Tab are in the same place in every layout.
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\n\t", start), text.size());
    Result<> sent =
        end == start ? press_chords({(*chords)[start]}, cancel) : paste(text.substr(start, end - start), cancel);
    if (!sent) {
      sent.error().sent = start > 0 ? Sent::yes : sent.error().sent;
      return sent;
    }
    start = std::max(end, start + 1);
  }
  return {};
}

Result<> SimulatorKeyboard::paste(std::string_view text, const Cancel& cancel) {
  const int key = TRY(layout(cancel)) == KeyboardLayout::dvorak ? k_dvorak_v_key : k_v_key;
  // Without this permission, iOS asks the user or ignores the paste. An app of the system's does not need it.
  TRY(m_simctl.attempt("privacy", {"grant", "pasteboard", m_front_app}, cancel));
  if (std::string held = TRY(m_simctl.run("pbpaste", {}, cancel)); !m_users_pasteboard || held != m_pasted) {
    m_users_pasteboard = std::move(held);
  }
  m_pasted = text;
  TRY(m_simctl.set_pasteboard(text, cancel));
  TRY(press_chords({{{k_command_key}, key}}, cancel));
  m_banner_end = after(k_paste_banner_time);
  cancel.wait_until(after(k_paste_time));
  return {};
}

Result<> SimulatorKeyboard::press(Key key, const Cancel& cancel) {
  if (key == Key::select_all && TRY(layout(cancel)) != KeyboardLayout::us) {
    // The place of A differs between layouts, so this selects from the end of the text to its start.
    const Chord to_start{{k_command_key, k_shift_key}, chord_for_key(Key::up).value().key, k_key_time, 100ms};
    return press_chords({chord_for_key(Key::text_end).value(), to_start}, cancel);
  }
  return press_chords({chord_for_key(key).value()}, cancel);
}

// A simulator that was booted with no window has no hardware keyboard, and then loses Shift and Command.
Result<> SimulatorKeyboard::attach(const Cancel& cancel) {
  for (const bool attached : {false, true}) {  // CoreSimulator ignores a request that repeats its last one.
    TRY(m_companion.call(idb::CompanionService::setting, hardware_keyboard_request(attached), cancel));
  }
  TRY(cancel.sleep(k_attach_time));
  m_is_attached = true;
  return {};
}

Result<> SimulatorKeyboard::press_chords(const std::vector<Chord>& chords, const Cancel& cancel) {
  if (!m_is_attached && std::ranges::any_of(chords, [](const Chord& chord) { return !chord.modifiers.empty(); })) {
    TRY(attach(cancel));
  }
  TRY(cancel.sleep(time_left(m_banner_end)));
  return m_companion.play(chord_script(chords), cancel);
}

void SimulatorKeyboard::clear_clipboard() {
  if (const std::optional<std::string> earlier = std::exchange(m_users_pasteboard, std::nullopt)) {
    m_pasted.clear();
    std::ignore = m_simctl.set_pasteboard(*earlier, Cancel());
  }
}

}  // namespace tapsight
