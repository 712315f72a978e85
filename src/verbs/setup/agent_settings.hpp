#pragma once

#include <string>

#include "base/json.hpp"
#include "base/result.hpp"

// Adds tapsight to the text of a coding agent's settings, or removes it. No other byte changes.

namespace tapsight {

enum class SettingsFormat {
  json,
  toml,
  vscode,  ///< JSON, with the servers under `servers`.
};

struct EditedSettings {
  std::string text;               ///< Empty if nothing is left in the file.
  bool drops_user_edits = false;  ///< The previous entry differed from what tapsight writes.
};

/// `entry` has a `command` and its `args`. Null removes the entry. An error says what is wrong with the text.
Result<EditedSettings> with_mcp_entry(const std::string& text, SettingsFormat format, const Json& entry);

/// Lists tapsight in Claude Code's `sandbox.excludedCommands`, or takes it out.
Result<EditedSettings> with_sandbox_exemption(const std::string& text, bool is_exempt);

}  // namespace tapsight
