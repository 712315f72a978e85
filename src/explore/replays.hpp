#pragma once

#include "explore/exploration.hpp"

namespace tapsight {

/// For each finding that will be printed, tries its ways from the app's saved data, and keeps the first that shows it.
/// Several devices may do this at once.
Result<> replay_findings(Exploration& exploration, Visitor& visitor, Instant deadline);

}  // namespace tapsight
