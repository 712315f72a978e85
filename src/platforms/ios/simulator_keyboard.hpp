#pragma once

#include "platforms/ios/idb/companion.hpp"
#include "platforms/ios/simctl/keyboard_layout.hpp"

namespace tapsight {

/// Enters text on a simulator: by keys if its layout is US, and otherwise through the pasteboard.
class SimulatorKeyboard {
 public:
  SimulatorKeyboard(const Simctl& simctl, Companion& companion) : m_simctl(simctl), m_companion(companion) {}

  Result<KeyboardLayout> layout(const Cancel& cancel);
  /// False until the layout has been read.
  bool pastes_all_text() const { return m_layout && *m_layout != KeyboardLayout::us; }
  void forget_layout() { m_layout.reset(); }
  void forget_boot();

  Result<> type(std::string_view text, const Cancel& cancel);
  Result<> paste(std::string_view text, const Cancel& cancel);
  Result<> press(Key key, const Cancel& cancel);
  Result<> press_chords(const std::vector<Chord>& chords, const Cancel& cancel);
  void clear_clipboard();

 private:
  Result<> attach(const Cancel& cancel);

  const Simctl& m_simctl;
  Companion& m_companion;
  std::optional<KeyboardLayout> m_layout;
  bool m_is_attached = false;
  bool m_has_copied = false;
};

}  // namespace tapsight
