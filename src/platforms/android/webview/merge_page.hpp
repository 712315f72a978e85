#pragma once

#include <optional>

#include "screen/model/tree.hpp"

namespace tapsight {

/// A node that shows web content, and the part of it where the page is.
struct WebArea {
  int node = 0;
  Rect area;
};

/// The outermost WebViews that are on screen, the last in the tree first.
std::vector<WebArea> web_areas(const Tree& tree);

/// Puts a page's nodes in place of what the native tree has below the WebView. It does nothing, and gives false, if the
/// page does not fit the area, since its touches would then land in the wrong place.
bool merge_page(Tree& tree, const WebArea& view, Tree page);

}  // namespace tapsight
