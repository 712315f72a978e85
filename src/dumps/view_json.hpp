#pragma once

#include "base/json.hpp"
#include "base/result.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// What `maestro hierarchy` prints, for Android or iOS.
bool is_maestro_hierarchy(const Json& value);
Result<Tree> read_maestro_hierarchy(const Json& root);

/// A file from the `states` folder that DroidBot writes.
bool is_droidbot_state(const Json& value);
Result<Tree> read_droidbot_state(const Json& state);

}  // namespace tapsight
