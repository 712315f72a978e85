#pragma once

#include "flows/player.hpp"

// Maestro's flow files, as statements that run our commands: docs/other-tools.md#maestro.

namespace tapsight {

/// Reads a flow with its sub-flows and scripts, and refuses whatever could not be run. The result plays once.
Result<Statements> read_maestro_flow(const Path& file, const Variables& given);

}  // namespace tapsight
