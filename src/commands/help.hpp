#pragma once

#include <string>

#include "commands/command.hpp"

namespace tapsight {

/// The help on a command or a topic; the overview for an empty name.
Result<std::string> help_text(std::string_view name);

/// If it stands `alone`, it also has what all commands share.
std::string command_help(const Command& command, bool alone);

std::string_view version_text();

}  // namespace tapsight
