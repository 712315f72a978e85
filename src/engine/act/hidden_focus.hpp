#pragma once

#include "engine/locate/locate.hpp"

namespace tapsight {

/// For a device whose trees may not say which field has the focus. After `field` was tapped, types one digit and takes
/// it back, to see which field gets it. If that is `field`, it has the focus in this command's later looks.
/// Returns the screen after that, or `view` itself if the test is not needed or not safe.
Result<View> test_hidden_focus(Session& session, View view, uint64_t field);

}  // namespace tapsight
