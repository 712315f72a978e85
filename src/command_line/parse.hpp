#pragma once

#include <string>
#include <vector>

#include "compat/aliases.hpp"

namespace tapsight {

/// Parses a command line without the program's name, and resolves its verb. Other tools' spellings are rewritten.
/// A call for help comes back as the command `help`, and `--version` as `version`. Neither has a verb.
Result<Arguments> parse_command_line(std::vector<std::string> words, const PlatformSource& platform);

/// Escapes a word so that the parser takes it as text, even if it starts with a dash.
std::string as_literal_word(const std::string& word);

/// Whether the flag occurs before any `--`. This works on a line that cannot be parsed, too.
bool has_flag(const std::vector<std::string>& words, std::string_view flag);

}  // namespace tapsight
