#pragma once

#include "engine/memory/history.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {

/// Adds the command that the session has just run to its history, with no ref and no secret in it.
void remember_step(Session& session, Arguments arguments, bool succeeded);

/// A step's line with a variable for each secret, since one may have been typed before it was known to be a secret.
std::string recorded_line(Session& session, const PastStep& step);

}  // namespace tapsight
