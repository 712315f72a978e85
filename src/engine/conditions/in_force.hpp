#pragma once

#include "engine/session.hpp"

// The conditions and mocks that make the app behave otherwise than it does for a user.

namespace tapsight {

/// Adds a notice that names them, if there are any.
void report_in_force(Session& session);

/// Notes them before a flow. Gives them in a few words each; empty if there are none.
std::string remember_in_force(Session& session);

/// Puts back those that were noted, and ends all others.
Result<> restore_in_force(Session& session);

}  // namespace tapsight
