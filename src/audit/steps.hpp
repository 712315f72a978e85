#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace tapsight {

/// One action of a tool call, classified for the audit.
struct Step {
  enum class Kind { sleep, swipe, screenshot, other };

  Kind kind = Kind::other;
  double seconds = 0;  ///< How long a sleep lasts.
};

std::vector<Step> steps_of_script(std::string_view script);

/// The steps of one tool call, from Claude Code, Codex or an MCP server.
std::vector<Step> steps_of_call(const std::string& tool, const Json& input);

}  // namespace tapsight
