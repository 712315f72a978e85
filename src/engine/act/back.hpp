#pragma once

#include "engine/session.hpp"

namespace tapsight {

/// Presses the back key. If the device has none, or the key would leave the app, taps the screen's back button.
Result<> go_back(Session& session);

}  // namespace tapsight
