#pragma once

#include "engine/act/text_entry.hpp"

namespace tapsight {

/// Types the text into a focused field. Stops with `no_focus` if the field loses the focus, and with `text_mismatch`
/// if it drops a character of a code, since the rest might complete another code, which the field submits by itself.
Result<> send_keystrokes(Session& session, const Found& field, const TextEntry& entry);

}  // namespace tapsight
