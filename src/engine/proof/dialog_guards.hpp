#pragma once

#include "engine/locate/locate.hpp"

// Checks that keep input from acting on a dialog, a menu or a row that the caller has not seen. "Fails once" means that
// the error shows the change, after which the same command works.

namespace tapsight {

/// Fails once, and prints the screen, if a dialog is open whose words the caller has not been shown.
Result<> refuse_unseen_dialog(Session& session);

/// Fails if the target is in a dialog, and the command is a flow's step that was recorded outside one. Otherwise it
/// notes the dialog for the history.
Result<> refuse_unrecorded_dialog(Session& session, const Found& target);

/// Fails once, and prints the screen, if the focus has moved to a text field since the caller was last answered.
Result<> refuse_moved_focus(Session& session, View& view);

/// Fails once if the focused field is now under another title, or in another row or dialog, than the caller saw.
Result<> refuse_changed_context(Session& session, const Found& field);

/// Fails once if the control is in a menu, and the row that opened the menu has been replaced. For a control that is
/// in no menu, records its row for that later check.
Result<> refuse_changed_opener(Session& session, const Found& control);

/// Adds a notice with the text of the prompt that a touch is about to answer, if that text was never printed.
void notify_unprinted_prompt(Session& session, const Found& button);

}  // namespace tapsight
