#pragma once

#include <string_view>

#include "base/result.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// Reads the Android or WebDriverAgent XML that begins at `start`. The caller must call `Tree::finish`.
Result<Tree> parse_xml_dump(std::string_view text, size_t start);

}  // namespace tapsight
