#pragma once

#include "flows/player.hpp"

namespace tapsight {

/// Reads a flow in tapsight's own format with its sub-flows, and checks every step.
Result<Statements> read_flow_file(const Path& file, const Variables& variables);

}  // namespace tapsight
