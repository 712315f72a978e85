#pragma once

#include <string>
#include <string_view>

namespace tapsight {

std::string to_base64(std::string_view bytes);

/// Stops at the first character that is not in the base64 alphabet, such as padding.
std::string from_base64(std::string_view text);

}  // namespace tapsight
