#pragma once

#include <optional>
#include <string>

namespace tapsight {

/// All the verbs as a page or a script: `reference` (Markdown), `man`, `bash`, `zsh` or `fish`.
std::optional<std::string> manual_named(std::string_view name);

}  // namespace tapsight
