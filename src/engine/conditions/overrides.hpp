#pragma once

#include "engine/session.hpp"

// Overrides are the active conditions and mocks. They make the app behave differently than it does for a user.

namespace tapsight {

/// Adds a notice that lists the overrides, if there are any.
void notify_overrides(Session& session);

/// Saves the overrides before a flow, and returns a short list of them. Empty if there are none.
std::string save_overrides(Session& session);

/// Restores the saved overrides, and removes all others.
Result<> restore_overrides(Session& session);

}  // namespace tapsight
