#pragma once

#include <string_view>

#include "base/result.hpp"
#include "screen/tree.hpp"

namespace tapsight {

/// Reads the Android or WebDriverAgent XML that begins at `start`. The tree is not yet finished.
Result<Tree> parse_xml_dump(std::string_view text, size_t start);

}  // namespace tapsight
