#pragma once

#include "device/device.hpp"
#include "engine/look/idle.hpp"
#include "screen/render/diff.hpp"

namespace tapsight {

/// What an action has added to a screen that the caller may want to read or press before it goes away. This is a guess,
/// and only shortens a wait.
Offer offer_in(const Reading& reading, const Shown& before);

}  // namespace tapsight
