#pragma once

#include <string>

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// The help on a command or a topic; the overview for an empty name.
Result<std::string> help_text(std::string_view name);

/// With `standalone`, the help includes the common options and the forms of a target, which a manual gives only once.
std::string verb_help(const Verb& verb, bool standalone);

/// A manual (`reference` or `man`) or a completion script (`bash`, `zsh` or `fish`). Empty for any other name.
std::optional<std::string> manual_named(std::string_view name);

std::string_view version_text();

}  // namespace tapsight
