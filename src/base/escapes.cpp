#include "base/escapes.hpp"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <optional>

namespace tapsight {
namespace {

/// An escape sequence. A length of 0 means that the text does not start with a valid one.
struct Escape {
  size_t length = 0;
  std::string decoded;
};

std::optional<uint32_t> parse_unsigned(std::string_view digits, int base) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

std::optional<uint32_t> hex_at(std::string_view text, size_t start, size_t digits) {
  return start + digits <= text.size() ? parse_unsigned(text.substr(start, digits), 16) : std::nullopt;
}

Escape character_escape(size_t length, std::optional<uint32_t> code) {
  if (!code || *code > 0x10FFFF) {
    return {};
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto count = utf8proc_encode_char(static_cast<int32_t>(*code), bytes.data());
  return {length, {bytes.begin(), bytes.begin() + count}};
}

Escape percent_escape(std::string_view text) {
  const std::optional<uint32_t> byte = hex_at(text, 1, 2);
  return byte ? Escape{3, {static_cast<char>(*byte)}} : Escape();
}

Escape markup_escape(std::string_view text) {
  const size_t end = text.substr(0, 12).find(';');
  const std::string_view name = end == std::string_view::npos ? "" : text.substr(1, end - 1);
  if (name.starts_with("#x") || name.starts_with("#X")) {
    return character_escape(end + 1, parse_unsigned(name.substr(2), 16));
  }
  if (name.starts_with('#')) {
    return character_escape(end + 1, parse_unsigned(name.substr(1), 10));
  }
  constexpr auto k_entities = std::to_array<std::pair<std::string_view, uint32_t>>(
      {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}, {"nbsp", 0xA0}});
  for (const auto& [entity, code] : k_entities) {
    if (name == entity) {
      return character_escape(end + 1, code);
    }
  }
  return {};
}

Escape backslash_escape(std::string_view text) {
  if (text.starts_with("\\u")) {
    // UTF-16 surrogates are recognised by their top six bits.
    const uint32_t high = hex_at(text, 2, 4).value_or(0);
    const uint32_t low = high >> 10U == 0x36 && text.substr(6, 2) == "\\u" ? hex_at(text, 8, 4).value_or(0) : 0;
    return low >> 10U == 0x37 ? character_escape(12, 0x10000 + ((high & 0x3FFU) << 10U) + (low & 0x3FFU))
                              : character_escape(6, hex_at(text, 2, 4));
  }
  if (text.starts_with("\\x")) {
    return character_escape(4, hex_at(text, 2, 2));
  }
  const size_t index = text.size() < 2 ? std::string_view::npos : std::string_view("\\\"'/nrt").find(text[1]);
  return index == std::string_view::npos ? Escape() : Escape{2, {std::string_view("\\\"'/\n\r\t")[index]}};
}

}  // namespace

Unescaped unescape(std::string_view text, Escaping escaping) {
  constexpr std::array k_syntaxes = {
      // In the order of `Escaping`.
      std::pair('%', &percent_escape), std::pair('&', &markup_escape), std::pair('\\', &backslash_escape)};
  const auto [escape_character, read_escape] = k_syntaxes.at(static_cast<size_t>(escaping));
  if (text.find(escape_character) == std::string_view::npos) {
    return {};
  }
  Unescaped plain;
  for (size_t at = 0; at < text.size();) {
    const Escape escape = text[at] == escape_character ? read_escape(text.substr(at)) : Escape();
    plain.text += escape.length == 0 ? text.substr(at, 1) : std::string_view(escape.decoded);
    plain.origins.resize(plain.text.size(), at);
    at += std::max<size_t>(escape.length, 1);
  }
  plain.origins.push_back(text.size());
  return plain.text.size() == text.size() ? Unescaped() : plain;
}

}  // namespace tapsight
