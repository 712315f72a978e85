#pragma once

#include <unordered_set>

#include "engine/act/aim.hpp"

namespace tapsight {

/// A widget that a command is setting, and the popup that it has opened. Nothing outside those two may be touched.
class Picker {
 public:
  Picker(Session& session, Found widget);

  const Found& widget() const { return m_widget; }

  /// Taps the widget, and returns the whole screen afterwards.
  Result<View> open();

  /// For a popup that was open before the command: takes these entries of the widget's view as its content.
  void adopt(const std::vector<Entry>& entries);

  bool has_opened() const { return m_has_opened; }

  /// The screen with only the entries of the popup.
  Screen popup_in(Screen screen) const;

  /// Records the popup's lines and OK buttons, just before the choice is made.
  void record_popup(const Screen& screen, const Entry& choice);

  /// Reads the screen after the choice, and presses the popup's OK if the popup is open and unchanged. Fails if the app
  /// asks a question. `is_echo` returns true for a new text that only repeats the choice, and so is no question.
  Result<View> finish(const std::function<bool(const std::string&)>& is_echo, bool may_confirm = true);

  /// Fails if a dialog with new text has opened since the command began.
  Result<> refuse_question(View& view, const std::function<bool(const std::string&)>& is_echo = {});

 private:
  bool is_in_popup(const Screen& screen, const Entry& entry) const;
  bool is_new_text(const Screen& screen, const Entry& entry,
                   const std::function<bool(const std::string&)>& is_echo) const;
  Failure question_error(View& view, const std::string& words);

  Session& m_session;
  Found m_widget;
  Screen m_before;  ///< All of the screen before the popup opened.
  bool m_has_opened = false;
  std::unordered_set<uint64_t> m_adopted;
  std::unordered_set<std::string> m_popup_texts;
  std::unordered_set<uint64_t> m_popup_uids;  ///< The uids of the popup's lines before the choice.
  std::vector<Entry> m_ok_buttons;            ///< The OK buttons among them.
};

/// Whether a text is a sentence or a question, and not just a label.
bool is_sentence(const std::string& text);

}  // namespace tapsight
