#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tapsight {

enum class Escaping : uint8_t {
  percent,    ///< `%41`, as in a URL.
  markup,     ///< `&amp;` and `&#65;`.
  backslash,  ///< `\"` and `\u0041`, as in JSON and JavaScript.
};

/// A text with one layer of escapes undone.
struct Unescaped {
  std::string text;
  std::vector<size_t> origins;  ///< The offset in the input of each byte of `text`, and then the input's size.
};

/// The result's text is empty if the input had no escapes.
Unescaped unescape(std::string_view text, Escaping escaping);

}  // namespace tapsight
