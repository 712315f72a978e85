#pragma once

#include "engine/session.hpp"

namespace tapsight {

/// Presses the device's back key or, where there is none or it would leave the app, taps the screen's own control.
Result<> go_back(Session& session);

}  // namespace tapsight
