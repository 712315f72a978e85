#pragma once

#include "engine/memory/history.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {

/// Adds the command that the session has just run to its history, with no ref and no secret in it.
void remember_step(Session& session, Arguments arguments, bool succeeded);

}  // namespace tapsight
