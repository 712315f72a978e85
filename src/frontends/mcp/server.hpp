#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// Speaks MCP on standard input and output, until the input ends.
Result<Reply> serve_mcp(Host& host);

}  // namespace tapsight
