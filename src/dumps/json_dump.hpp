#pragma once

#include <string_view>

#include "base/json.hpp"
#include "base/result.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// Reads the WebDriverAgent, idb or AXe JSON that begins at `start`: flat or nested, bare or in any envelope. An
/// envelope may also hold an XML dump as a string. The caller must call `Tree::finish`.
Result<Tree> parse_json_dump(std::string_view text, size_t start);

/// As `parse_json_dump`, from one element or a list of them.
Result<Tree> tree_of_elements(const Json& elements);

/// An element's frame, from any of the formats that tools use.
Rect frame_of(const Json& element);

}  // namespace tapsight
