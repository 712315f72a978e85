#pragma once

#include <string>

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// The help on a command or a topic; the overview for an empty name.
Result<std::string> help_text(std::string_view name);

/// A `standalone` page also has what the reference says only once: the common options and the forms of a target.
std::string verb_help(const Verb& verb, bool standalone);

/// All the verbs as a page or a script: `reference` (Markdown), `man`, `bash`, `zsh` or `fish`.
std::optional<std::string> manual_named(std::string_view name);

std::string_view version_text();

}  // namespace tapsight
