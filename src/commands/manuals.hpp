#pragma once

#include <optional>
#include <string>

namespace tapsight {

/// The command table as a page or a script: `reference` (Markdown), `man`, `bash`, `zsh` or `fish`.
std::optional<std::string> manual_named(std::string_view name);

}  // namespace tapsight
