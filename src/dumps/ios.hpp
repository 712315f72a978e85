#pragma once

#include <string>

#include "screen/model/tree.hpp"

namespace tapsight {

inline constexpr Conventions k_ios_conventions{.platform = "ios",
                                               .markup = Markup::xcuitest,
                                               .has_status_bar = true,
                                               .has_flat_rows = true,
                                               .orders_by_centre = true,
                                               .has_wide_switches = true,
                                               .name_is_label = true};

/// An iOS element's attributes, whichever tool and format gave them.
struct IosElement {
  std::string type;  ///< With or without a prefix such as XCUIElementType.
  std::string subrole;
  std::string label;
  std::string name;  ///< WebDriverAgent's: the identifier if there is one, else the label.
  std::string identifier;
  std::string value;
  std::string placeholder;
  std::string traits;
  Rect frame;
  bool enabled = true;
  bool visible = true;
  bool selected = false;
  bool focused = false;
  bool accessible = false;  ///< VoiceOver treats it and its children as one element.
};

int add_ios_node(Tree& tree, const IosElement& element, int parent);

/// Takes the app's name and the screen's size from the application element, and classifies untyped elements.
void complete_ios_tree(Tree& tree);

}  // namespace tapsight
