#pragma once

#include <string>

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// The help on a command or a topic; the overview for an empty name.
Result<std::string> help_text(std::string_view name);

/// With `alone`, the page also lists the options that all verbs share.
std::string verb_help(const Verb& verb, bool alone);

std::string_view version_text();

}  // namespace tapsight
