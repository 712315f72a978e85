#pragma once

#include "base/json.hpp"
#include "base/result.hpp"
#include "screen/model/screen.hpp"

// Maestro's selectors, with Maestro's choice among several matches: docs/other-tools.md#maestro.

namespace tapsight {

/// Ignores case, and must match the whole text. A pattern that is not a valid regular expression is taken literally.
bool matches_whole(const std::string& pattern, const std::string& text);

/// Rejects unknown keys, and patterns that need a feature of Java's regular expressions that RE2 lacks.
Result<> check_selector(const Json& written);

/// The matching nodes in view, starting with the one that Maestro would choose. `scale` converts the screen's units to
/// the selector's.
std::vector<int> select_nodes(const Screen& screen, const Json& selector, double scale = 1);

/// The share of the node that Maestro would find to be on the screen, from 0 to 1. Covers do not reduce it.
double share_on_screen(const Tree& tree, int index);

/// A YAML scalar as it was written; empty for null.
std::string scalar_text(const Json& value);

}  // namespace tapsight
