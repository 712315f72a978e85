#pragma once

#include <string>

#include "base/result.hpp"

namespace tapsight {

/// The help on a command or a topic; the overview for an empty name.
Result<std::string> help_text(std::string_view name);

std::string_view version_text();

}  // namespace tapsight
