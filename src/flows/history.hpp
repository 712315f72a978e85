#pragma once

#include "engine/memory/history.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {

/// Adds the command that the session has just run to the history, with refs and secrets replaced.
void record_step(Session& session, Arguments arguments, bool succeeded);

/// The comment that a recorded flow has beside a step with this caveat. Empty for `Caveat::none`.
std::string_view caveat_text(Caveat caveat);

}  // namespace tapsight
