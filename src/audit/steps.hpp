#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace tapsight {

/// One thing that a tool call did, as far as an audit cares.
struct Step {
  enum class Kind { sleep, swipe, screenshot, other };

  Kind kind = Kind::other;
  double seconds = 0;  ///< Of a sleep.
};

/// The simple commands of a shell script, each as its words. Quotes, comments and here-documents are respected; a
/// command that runs in the background is left out.
std::vector<std::vector<std::string>> split_commands(std::string_view script);

std::vector<Step> steps_of_script(std::string_view script);

/// For a call of any tool of Claude Code's or Codex's, or of an MCP server's.
std::vector<Step> steps_of_call(const std::string& tool, const Json& input);

}  // namespace tapsight
