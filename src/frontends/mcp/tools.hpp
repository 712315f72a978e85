#pragma once

#include <string>

#include "verbs/spec/host.hpp"

// The verbs as MCP tools.

namespace tapsight {

const Json& mcp_tools();

/// The tool's schema, or null if there is no such tool.
const Json* find_mcp_tool(const std::string& name);

/// The result of `tools/call`. A command's error is a result too.
Json call_mcp_tool(const std::string& name, const Json& arguments, Host& host, const Cancel& cancel);

}  // namespace tapsight
