#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tapsight {

enum class Escaping : uint8_t {
  percent,    ///< `%41`, as in an address.
  markup,     ///< `&amp;` and `&#65;`.
  backslash,  ///< `\"` and `\u0041`, as in JSON and JavaScript.
};

/// A text with one layer of escapes undone.
struct Unescaped {
  std::string text;
  std::vector<size_t> origins;  ///< Where in the escaped text each byte, and the end, came from.
};

/// The result's text is empty if the input had no escapes.
Unescaped unescape(std::string_view text, Escaping escaping);

}  // namespace tapsight
