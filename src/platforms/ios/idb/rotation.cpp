#include "platforms/ios/idb/rotation.hpp"

#include <algorithm>

namespace tapsight {
namespace {

constexpr size_t k_most_landmarks = 5;

Point off_panel(Point point, Orientation orientation, const Rect& screen) {
  const Rect panel = is_landscape(orientation) ? Rect{0, 0, screen.height, screen.width} : screen;
  return on_panel(point, static_cast<Orientation>((4 - static_cast<int>(orientation)) % 4), panel);
}

std::vector<Orientation> possible_turns(const Rect& screen) {
  return is_landscape(screen)
             ? std::vector{Orientation::landscape_left, Orientation::landscape_right, Orientation::portrait}
             : std::vector{Orientation::portrait, Orientation::portrait_upside_down};
}

/// Points to hit-test: the centres of elements away from the screen's centre, then the usual places of bar buttons.
std::vector<Point> landmarks(const Tree& tree) {
  const Rect& screen = tree.screen;
  std::vector<Point> points;
  for (int i = 1; i < tree.size() && points.size() < k_most_landmarks; ++i) {
    const Node& node = tree.nodes[i];
    if (node.end == i + 1 && !node.solid && screen.contains(node.frame.centre()) &&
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
  // An edge's mirror image would be just off the panel.
  const Point far{std::min(screen.width - point.x, screen.width - 0.01),
                  std::min(screen.height - point.y, screen.height - 0.01)};
  switch (orientation) {
    case Orientation::landscape_left:
      return {far.y, point.x};
    case Orientation::portrait_upside_down:
      return far;
    case Orientation::landscape_right:
      return {point.y, far.x};
    case Orientation::portrait:
      break;
  }
  return point;
}

bool proves_turn(const Rect& screen, Orientation turn, Point point, const Rect& hit) {
  std::vector<Orientation> turns = possible_turns(screen);
  const Point sent = on_panel(point, turn, screen);
  std::erase_if(turns, [&](Orientation one) { return !hit.contains(off_panel(sent, one, screen)); });
  return turns == std::vector{turn};
}

Result<std::optional<Orientation>> calibrate(const Tree& tree, Orientation likely, const FrameProbe& probe) {
  std::vector<Orientation> turns = possible_turns(tree.screen);
  std::stable_partition(turns.begin(), turns.end(), [&](Orientation turn) { return turn == likely; });
  for (const Point landmark : landmarks(tree)) {
    for (const Orientation tried : turns) {
      const Point sent = on_panel(landmark, tried, tree.screen);
      const std::optional<Rect> frame = TRY(probe(sent));
      // Whatever was hit, its frame says where the point landed.
      const auto explains = [&](Orientation turn) {
        return frame && frame->contains(off_panel(sent, turn, tree.screen));
      };
      if (std::ranges::count_if(turns, explains) == 1) {
        return *std::ranges::find_if(turns, explains);
      }
    }
  }
  return std::nullopt;
}

}  // namespace tapsight
