#pragma once

#include "engine/act/aim.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/targets.hpp"

// What `tap`, `double-tap` and `long-press` share.

namespace tapsight {

/// Takes a target from the arguments, and returns the work of aiming at it and sending the touch path.
Result<Work> touch_on_target(Arguments& arguments, std::function<TouchPath(const Found&)> path_for);

Options press_options(Millis default_duration);
Result<Work> plan_press(Arguments& arguments);

}  // namespace tapsight
