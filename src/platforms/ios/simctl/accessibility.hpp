#pragma once

#include "platforms/ios/simctl/simctl.hpp"

// The preferences that make a simulator's apps build their accessibility trees. Each one's old value is kept in the
// simulator itself, so that it lasts as long as the change does.

namespace tapsight {

/// Turns on the preferences that an app reads as it starts. Returns whether any was off. That does not prove that a
/// running app has no tree, since a read can clear one of them.
Result<bool> enable_accessibility(const Simctl& simctl, const Cancel& cancel);

/// Turns on automation mode, without which UIKit may describe an earlier screen. Returns whether it was off.
Result<bool> enable_automation_mode(const Simctl& simctl, const Cancel& cancel);

/// Gives each preference the value that it had before tapsight first changed it. Returns whether there was any.
Result<bool> restore_accessibility(const Simctl& simctl, const Cancel& cancel);

}  // namespace tapsight
