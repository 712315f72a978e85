#include "platforms/ios/idb/rotation.hpp"

#include <algorithm>

namespace tapsight {
namespace {

constexpr size_t k_max_landmarks = 5;

Point from_panel(Point point, Orientation orientation, const Rect& screen) {
  const Rect panel = is_landscape(orientation) ? Rect{0, 0, screen.height, screen.width} : screen;
  return on_panel(point, static_cast<Orientation>((4 - static_cast<int>(orientation)) % 4), panel);
}

std::vector<Orientation> possible_rotations(const Rect& screen) {
  return is_landscape(screen)
             ? std::vector{Orientation::landscape_left, Orientation::landscape_right, Orientation::portrait}
             : std::vector{Orientation::portrait, Orientation::portrait_upside_down};
}

/// Points to hit-test: the centres of elements away from the screen's centre, then the usual places of bar buttons.
std::vector<Point> landmarks(const Tree& tree) {
  const Rect& screen = tree.screen;
  std::vector<Point> points;
  for (int i = 1; i < tree.size() && points.size() < k_max_landmarks; ++i) {
    const Node& node = tree.nodes[i];
    if (node.end == i + 1 && !node.occludes && screen.contains(node.frame.centre()) &&
        !node.frame.contains(screen.centre())) {
      points.push_back(node.frame.centre());
    }
  }
  points.push_back({screen.width * 0.2, screen.height - 50});
  points.push_back({screen.width * 0.1, 80});
  return points;
}

}  // namespace

Point on_panel(Point point, Orientation orientation, const Rect& screen) {
  // Without the limit, a point on the top or left edge would be mirrored to just outside the panel.
  const Point mirrored{std::min(screen.width - point.x, screen.width - 0.01),
                       std::min(screen.height - point.y, screen.height - 0.01)};
  switch (orientation) {
    case Orientation::landscape_left:
      return {mirrored.y, point.x};
    case Orientation::portrait_upside_down:
      return mirrored;
    case Orientation::landscape_right:
      return {point.y, mirrored.x};
    case Orientation::portrait:
      break;
  }
  return point;
}

bool confirms_rotation(const Rect& screen, Orientation rotation, Point point, const Rect& hit) {
  std::vector<Orientation> rotations = possible_rotations(screen);
  const Point panel_point = on_panel(point, rotation, screen);
  std::erase_if(rotations,
                [&](Orientation candidate) { return !hit.contains(from_panel(panel_point, candidate, screen)); });
  return rotations == std::vector{rotation};
}

Result<std::optional<Orientation>> calibrate(const Tree& tree, Orientation likely, const FrameProbe& probe) {
  std::vector<Orientation> rotations = possible_rotations(tree.screen);
  std::stable_partition(rotations.begin(), rotations.end(), [&](Orientation rotation) { return rotation == likely; });
  for (const Point landmark : landmarks(tree)) {
    for (const Orientation tried : rotations) {
      const Point panel_point = on_panel(landmark, tried, tree.screen);
      const std::optional<Rect> frame = TRY(probe(panel_point));
      // The frame of the element that was hit shows where the point landed.
      const auto matches_hit = [&](Orientation rotation) {
        return frame && frame->contains(from_panel(panel_point, rotation, tree.screen));
      };
      if (std::ranges::count_if(rotations, matches_hit) == 1) {
        return *std::ranges::find_if(rotations, matches_hit);
      }
    }
  }
  return std::nullopt;
}

}  // namespace tapsight
