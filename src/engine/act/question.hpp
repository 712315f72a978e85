#pragma once

#include "engine/look/locate.hpp"

// A key goes to whatever has the focus, so it could answer a dialog that the caller has never seen.

namespace tapsight {

/// Fails once, and prints the screen, if a dialog is open whose words the caller has not been shown.
Result<> refuse_unseen_question(Session& session);

/// Adds what has changed on the screen to an error.
Failure with_changes(Session& session, View& view, Error error);

/// Fails once if the focused field is now under another title, or in another row or dialog, than the caller saw.
Result<> refuse_changed_subject(Session& session, const Found& field);

/// Fails once if the control is in a menu, and the row that opened the menu has become another. For a control that is
/// in no menu, notes its row.
Result<> refuse_changed_opener(Session& session, const Found& control);

/// After an action. A dialog that comes later is not that row's menu.
void forget_opener_unless_open(Session& session, const Screen& screen);

/// Names the question that a touch is about to answer, if no answer has printed it.
void note_unprinted_question(Session& session, const Found& button);

}  // namespace tapsight
