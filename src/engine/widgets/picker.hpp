#pragma once

#include <unordered_set>

#include "engine/act/aim.hpp"

namespace tapsight {

/// A widget that a command is setting, and the popup that it has opened. Nothing outside those two may be touched.
class Picker {
 public:
  Picker(Session& session, Found widget);

  const Found& widget() const { return m_widget; }

  /// Taps the widget, and gives the whole screen afterwards.
  Result<View> open();

  /// For a popup that was open before the command: takes these entries of the widget's view as its content.
  void adopt(const std::vector<Entry>& entries);

  bool has_opened() const { return m_has_opened; }

  /// The screen with only the entries of the popup.
  Screen popup_in(Screen screen) const;

  /// Notes how the popup reads just before the choice is made in it.
  void note_offer(const Screen& screen, const Entry& choice);

  /// Looks at the result of the choice. A question is an error, which prints it. If the popup is still open and reads
  /// as it did, its own OK is pressed. `echoes` tells a text that only shows the choice from one that asks something.
  Result<View> finish(const std::function<bool(const std::string&)>& echoes, bool may_confirm = true);

  /// The error for a dialog that has come up since the command began, if there is one.
  Result<> refuse_question(View& view, const std::function<bool(const std::string&)>& echoes = {});

 private:
  bool is_in_popup(const Screen& screen, const Entry& entry) const;
  bool is_news(const Screen& screen, const Entry& entry, const std::function<bool(const std::string&)>& echoes) const;
  Failure question_error(View& view, const std::string& words);

  Session& m_session;
  Found m_widget;
  Screen m_before;  ///< All of the screen before the popup opened.
  bool m_has_opened = false;
  std::unordered_set<uint64_t> m_adopted;
  std::unordered_set<std::string> m_offered_texts;
  std::unordered_set<uint64_t> m_offered;  ///< The uids of the popup's lines before the choice.
  std::vector<Entry> m_confirms;           ///< The OK buttons among them.
};

/// Whether a text asks or tells something, as opposed to naming it.
bool is_sentence(const std::string& text);

}  // namespace tapsight
