#pragma once

#include "engine/look/locate.hpp"

// A key goes to whatever has the focus, so it could answer a dialog that the caller has never seen.

namespace tapsight {

/// Fails once, and prints the screen, if a dialog is open whose words the caller has not been shown.
Result<> refuse_unseen_question(Session& session);

/// Adds what has changed on the screen to an error.
Failure with_changes(Session& session, View& view, Error error);

/// Names the question that a touch is about to answer, if only the caller's own quiet steps have brought it up.
void note_unprinted_question(Session& session, const Found& button);

}  // namespace tapsight
