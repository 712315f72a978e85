#pragma once

#include "base/result.hpp"

namespace tapsight {

/// In a coding agent's sandbox, an error about reaching a device names the sandbox and its cure. Any other is
/// unchanged.
Error blame_sandbox(Error error);

}  // namespace tapsight
