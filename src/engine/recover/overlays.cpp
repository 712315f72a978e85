#include "engine/recover/overlays.hpp"

#include <algorithm>

namespace tapsight {
namespace {

bool any_contains(const std::vector<Rect>& areas, Point point) {
  return std::ranges::any_of(areas, [&](const Rect& area) { return area.contains(point); });
}

}  // namespace

Overlays::Overlays(const Tree& tree, const std::vector<Place>& places) : screen(tree.screen) {
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    if (places[i].visibility != Visibility::visible) {
      continue;
    }
    if (node.role == Role::keyboard) {
      keyboards.push_back(node.frame);
    } else if (node.role == Role::bar || (node.occludes && node.frame.height < screen.height / 4)) {
      bars.push_back(places[i].visible);
    }
  }
}

bool Overlays::in_bar(Point point) const {
  return any_contains(bars, point);
}

bool Overlays::in_keyboard(Point point) const {
  return any_contains(keyboards, point);
}

Rect Overlays::uncovered_part(const Rect& frame) const {
  std::vector<Rect> over = keyboards;
  std::ranges::copy_if(bars, std::back_inserter(over), [&](const Rect& bar) {
    return !bar.contains(frame.centre()) || frame.width > bar.width - 2;  // A frame as wide as a bar is a row.
  });
  return largest_free_part(frame.intersect(screen), over);
}

}  // namespace tapsight
