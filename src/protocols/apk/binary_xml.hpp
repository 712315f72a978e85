#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tapsight {

struct XmlAttribute {
  std::string element;
  uint32_t id = 0;  ///< Its resource id, or 0.
  std::string name;
  std::string text;     ///< Its value, if that is a string.
  uint32_t number = 0;  ///< Its value, if that is a number or a boolean.
};

/// Lists the attributes of a compiled XML file, or none if it is damaged. Its strings are names, so only ASCII is kept.
std::vector<XmlAttribute> read_binary_xml(std::string_view bytes);

}  // namespace tapsight
