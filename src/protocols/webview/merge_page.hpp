#pragma once

#include "screen/model/tree.hpp"

namespace tapsight {

/// A native node that shows web content, and the area that the page fills.
struct WebArea {
  int node = 0;
  Rect area;
};

/// Returns the outermost visible WebViews, in reverse tree order, so that merging one keeps the others' indexes valid.
std::vector<WebArea> web_areas(const Tree& tree);

/// Replaces the WebView's native children with the page's nodes. Returns false and changes nothing if the page does not
/// fit the area, since touches would then land in the wrong place.
bool merge_page(Tree& tree, const WebArea& view, Tree page);

}  // namespace tapsight
