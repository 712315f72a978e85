#pragma once

#include "engine/locate/related.hpp"
#include "engine/values/stepper_parts.hpp"

namespace tapsight {

/// Taps a stepper's buttons until it shows the value.
Result<> set_stepper(Session& session, Found found, double value);

}  // namespace tapsight
