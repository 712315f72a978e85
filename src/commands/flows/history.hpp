#pragma once

#include "commands/command.hpp"

namespace tapsight {

/// Adds the command that the session has just run to its history, with no ref and no secret in it.
void remember_step(Session& session, Arguments arguments, bool succeeded);

}  // namespace tapsight
