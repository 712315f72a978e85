#pragma once

#include "flows/player.hpp"

// Maestro's flow files, as statements that run tapsight's commands: docs/other-tools.md#maestro.

namespace tapsight {

/// Reads and checks a flow with its sub-flows and scripts. The statements share state, so they can be played only once.
Result<Statements> read_maestro_flow(const Path& file, const Variables& preset);

}  // namespace tapsight
