#pragma once

#include "device/device.hpp"
#include "engine/look/idle.hpp"
#include "screen/render/diff.hpp"

namespace tapsight {

/// Finds new UI that the caller may want to read or press before it disappears. This is a guess,
/// and only shortens a wait.
TransientUi find_transient_ui(const Reading& reading, const Shown& before);

/// Whether a text that is new since `before` names a delay, as "Deleting in 8 s" does.
bool announces_delay(const Reading& reading, const Shown& before);

}  // namespace tapsight
