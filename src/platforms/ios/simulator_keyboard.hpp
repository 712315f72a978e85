#pragma once

#include "platforms/ios/idb/companion.hpp"
#include "platforms/ios/simctl/keyboard_layout.hpp"

namespace tapsight {

/// Enters text on a simulator: by keys if its layout is US, and otherwise through the pasteboard.
class SimulatorKeyboard {
 public:
  SimulatorKeyboard(const Simctl& simctl, Companion& companion, const std::string& front_app)
      : m_simctl(simctl), m_companion(companion), m_front_app(front_app) {}

  Result<KeyboardLayout> layout(const Cancel& cancel);
  /// False until the layout has been read.
  bool pastes_all_text() const { return m_layout && *m_layout != KeyboardLayout::us; }
  void forget_layout() { m_layout.reset(); }
  /// After a boot, or the start of a test runner, which detaches the keyboard.
  void forget_attachment() { m_is_attached = false; }

  Result<> type(std::string_view text, const Cancel& cancel);
  Result<> paste(std::string_view text, const Cancel& cancel);
  Result<> press(Key key, const Cancel& cancel);
  Result<> press_chords(const std::vector<Chord>& chords, const Cancel& cancel);
  /// Gives the pasteboard its earlier text again.
  void clear_clipboard();

 private:
  Result<> attach(const Cancel& cancel);

  const Simctl& m_simctl;
  Companion& m_companion;
  const std::string& m_front_app;
  std::optional<KeyboardLayout> m_layout;
  bool m_is_attached = false;
  Instant m_banner_end;
  std::string m_pasted;
  std::optional<std::string> m_users_pasteboard;  ///< What the pasteboard held before tapsight used it.
};

}  // namespace tapsight
