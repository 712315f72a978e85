#pragma once

#include "engine/act/aim.hpp"
#include "engine/answer/answer.hpp"
#include "engine/values/read_back.hpp"

namespace tapsight {

struct TextEntry {
  std::string text;
  std::optional<Target> field;  ///< If unset, the text goes to the focused field.
  bool replace = false;
  bool paste = false;
  bool slowly = false;  ///< One character at a time, at a person's pace.
  bool secret = false;  ///< Implied by a password field.
  Millis wait = 0ms;
};

struct Entered {
  View view;
  ReadBack verdict = ReadBack::exact;
  uint64_t widget = 0;  ///< The uid of the widget that was set.
  bool was_typed = false;
};

/// Presses Enter, unless the typing has brought up a dialog or taken the focus away. False if it was not pressed.
Result<bool> submit_entry(Session& session, Entered& entered);

/// Focuses the field, types once, and reads the field back. Lost text is an error; nothing is typed again.
/// `aimed` is the element that `entry.field` names, if the caller has found it already.
Result<Entered> enter_text(Session& session, const TextEntry& entry, const AnswerOptions& options,
                           std::optional<Found> aimed = std::nullopt);

/// The text field that an entry refers to, or an error.
Result<Entry> resolve_text_field(const Screen& screen, const Entry& entry);

}  // namespace tapsight
