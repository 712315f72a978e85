#pragma once

#include <pugixml.hpp>

#include "screen/tree.hpp"

namespace tapsight {

/// Reads "[left,top][right,bottom]".
Rect parse_bounds(std::string text);

/// Reads `uiautomator dump` (with or without `--windows`) and Appium's page source.
Tree read_android_xml(const pugi::xml_node& root);

}  // namespace tapsight
