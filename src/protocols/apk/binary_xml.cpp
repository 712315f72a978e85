// The format is defined in ResourceTypes.h, of Android's libandroidfw.
#include "protocols/apk/binary_xml.hpp"

#include <algorithm>

namespace tapsight {
namespace {

constexpr uint32_t k_string_pool_chunk = 0x0001;
constexpr uint32_t k_xml_chunk = 0x0003;
constexpr uint32_t k_start_element_chunk = 0x0102;
constexpr uint32_t k_resource_map_chunk = 0x0180;
constexpr uint32_t k_utf8_flag = 0x100;
constexpr uint32_t k_string_type = 3;
constexpr size_t k_chunk_header_bytes = 8;
constexpr size_t k_attribute_bytes = 20;
constexpr size_t k_max_name_length = 255;

/// Bytes past the end read as 0.
uint32_t little_endian(std::string_view bytes, size_t offset, size_t width) {
  uint32_t value = 0;
  for (size_t i = 0; i < width && offset + i < bytes.size(); ++i) {
    value |= uint32_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
  }
  return value;
}

std::string pooled_string(std::string_view pool, size_t index) {
  if (index >= little_endian(pool, 8, 4)) {
    return {};
  }
  const size_t width = (little_endian(pool, 16, 4) & k_utf8_flag) != 0 ? 1 : 2;
  size_t offset = size_t{little_endian(pool, 20, 4)} + little_endian(pool, little_endian(pool, 2, 2) + 4 * index, 4);
  // UTF-8 has two lengths in front, and UTF-16 one. A length whose top bit is set takes two units.
  for (size_t lengths = 3 - width; lengths > 0; --lengths) {
    offset += (little_endian(pool, offset, width) >> (8 * width - 1)) == 0 ? width : 2 * width;
  }
  std::string text;
  for (; little_endian(pool, offset, width) != 0 && text.size() < k_max_name_length; offset += width) {
    const uint32_t unit = little_endian(pool, offset, width);
    text += unit < 0x80 ? static_cast<char>(unit) : '?';
  }
  return text;
}

}  // namespace

std::vector<XmlAttribute> read_binary_xml(std::string_view bytes) {
  std::vector<XmlAttribute> attributes;
  if (little_endian(bytes, 0, 2) != k_xml_chunk || bytes.size() < k_chunk_header_bytes) {
    return {};
  }
  std::string_view pool;
  std::string_view ids;
  for (std::string_view rest = bytes.substr(k_chunk_header_bytes); !rest.empty();) {
    const uint32_t type = little_endian(rest, 0, 2);
    const size_t header = little_endian(rest, 2, 2);
    const size_t size = little_endian(rest, 4, 4);
    if (size < std::max(header, k_chunk_header_bytes) || size > rest.size()) {
      return {};
    }
    const std::string_view body = rest.substr(header, size - header);
    if (type == k_string_pool_chunk) {
      pool = rest.substr(0, size);
    } else if (type == k_resource_map_chunk) {
      ids = body;
    } else if (type == k_start_element_chunk) {
      const size_t step = std::max<size_t>(little_endian(body, 10, 2), k_attribute_bytes);
      const size_t end = std::min(body.size(), little_endian(body, 8, 2) + step * little_endian(body, 12, 2));
      for (size_t at = little_endian(body, 8, 2); at < end; at += step) {
        const size_t name = little_endian(body, at + 4, 4);
        const uint32_t value = little_endian(body, at + 16, 4);
        const bool is_string = little_endian(body, at + 15, 1) == k_string_type;
        attributes.push_back({pooled_string(pool, little_endian(body, 4, 4)), little_endian(ids, 4 * name, 4),
                              pooled_string(pool, name), is_string ? pooled_string(pool, value) : "",
                              is_string ? 0 : value});
      }
    }
    rest.remove_prefix(size);
  }
  return attributes;
}

}  // namespace tapsight
