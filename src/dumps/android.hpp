#pragma once

#include <pugixml.hpp>

#include "screen/model/tree.hpp"

namespace tapsight {

inline constexpr Conventions k_android_conventions{.platform = "android",
                                                   .markup = Markup::uiautomator,
                                                   .has_status_bar = true,
                                                   .in_pixels = true,
                                                   .omits_offscreen = true,
                                                   .names_hidden_pages = true};

/// Reads "[left,top][right,bottom]".
Rect parse_bounds(std::string text);

/// Reads `uiautomator dump` (with or without `--windows`) and Appium's page source.
Tree read_android_xml(const pugi::xml_node& root);

/// Corrects what Compose, Flutter and ViewPager2 report differently from Android's own views.
void correct_toolkits(Tree& tree);

}  // namespace tapsight
