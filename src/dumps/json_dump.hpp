#pragma once

#include <string_view>

#include "base/result.hpp"
#include "screen/tree.hpp"

namespace tapsight {

/// Reads the WebDriverAgent, idb or AXe JSON that begins at `start`: flat or nested, bare or in any envelope. An
/// envelope may also hold an XML dump as a string. The tree is not yet finished.
Result<Tree> parse_json_dump(std::string_view text, size_t start);

}  // namespace tapsight
