#pragma once

#include "base/json.hpp"
#include "base/result.hpp"
#include "screen/model/screen.hpp"

// Maestro's selectors, with Maestro's choice among several matches: docs/other-tools.md#maestro.

namespace tapsight {

/// Ignores case, and must match the whole text. A pattern that is no regular expression is taken as it is written.
bool matches_whole(const std::string& pattern, const std::string& text);

/// Refuses a key that no selector has, and a pattern that only Java's regular expressions can match.
Result<> check_selector(const Json& given);

/// The nodes in view that match, the chosen one first. `unit` is a selector's `width` for each unit of the screen.
std::vector<int> select_nodes(const Screen& screen, const Json& selector, double unit = 1);

/// A YAML scalar as it was written; empty for null.
std::string scalar_text(const Json& value);

}  // namespace tapsight
