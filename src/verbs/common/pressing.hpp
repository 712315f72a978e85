#pragma once

#include "engine/act/aim.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/targets.hpp"

// What `tap`, `double-tap` and `long-press` share.

namespace tapsight {

/// Takes a target, and gives the work of aiming at it and playing the path.
Result<Work> touch_on_target(Arguments& arguments, std::function<TouchPath(const Found&)> path_for);

/// A press that lasts `usual`, unless an option says otherwise.
Options press_options(Millis usual);
Result<Work> plan_press(Arguments& arguments);

}  // namespace tapsight
