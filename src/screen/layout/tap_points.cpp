#include "screen/layout/tap_points.hpp"

#include <algorithm>
#include <map>

namespace tapsight {
namespace {

constexpr double k_min_square_size = 64;

/// The visible controls, indexed by a coarse grid so that overlaps are found without comparing all pairs.
class ControlGrid {
 public:
  explicit ControlGrid(const Screen& screen)
      : m_square_size(std::max({k_min_square_size, screen.tree.screen.width / 64, screen.tree.screen.height / 64})) {
    for (const Entry& entry : screen.entries) {
      if (is_control(entry.role) && screen.place(entry).is_hittable()) {
        for_each_square(screen.place(entry).visible, [&](Square square) { m_nodes[square].push_back(entry.node); });
      }
    }
  }

  std::vector<int> near(const Rect& area) const {
    std::vector<int> found;
    for_each_square(area, [&](Square square) {
      if (const auto nodes = m_nodes.find(square); nodes != m_nodes.end()) {
        // More controls than this in one square cannot be told apart by a finger anyway.
        found.insert(found.end(), nodes->second.begin(),
                     nodes->second.begin() + std::min<ptrdiff_t>(std::ssize(nodes->second), 64));
      }
    });
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  using Square = std::pair<int, int>;

  template <typename Visit>
  void for_each_square(const Rect& area, Visit visit) const {
    for (int x = rounded(area.x / m_square_size); x <= rounded(area.right() / m_square_size); ++x) {
      for (int y = rounded(area.y / m_square_size); y <= rounded(area.bottom() / m_square_size); ++y) {
        visit(Square{x, y});
      }
    }
  }

  double m_square_size;
  std::map<Square, std::vector<int>> m_nodes;
};

/// Whether `other` receives a touch where the two overlap. It does if it is inside `node`, or if it is smaller and no
/// hit test has shown that `node` is on top.
bool takes_touch_from(const Screen& screen, int other, int node) {
  if (screen.tree.contains(other, node)) {
    return false;
  }
  const bool smaller = screen.places[other].visible.area() < screen.places[node].visible.area();
  return screen.tree.contains(node, other) || (smaller && !screen.tree.nodes[node].measured);
}

/// The middle of an area, or else of its largest free part, and beyond the obstacles' reach if there is room for that.
Point clear_point(const Rect& area, const std::vector<Rect>& obstacles) {
  std::vector<Rect> reaches;
  std::ranges::transform(obstacles, std::back_inserter(reaches),
                         [](const Rect& one) { return one.inset(-k_touch_reach); });
  Point point = area.centre();
  for (const std::span<const Rect> holes : {std::span<const Rect>(obstacles), std::span<const Rect>(reaches)}) {
    if (std::ranges::none_of(reaches, [&](const Rect& reach) { return reach.contains(point); })) {
      break;
    }
    if (const Rect free = largest_free_part(area, holes); !free.empty()) {
      point = free.centre();
    }
  }
  return point;
}

}  // namespace

void choose_tap_points(Screen& screen) {
  const ControlGrid grid(screen);
  for (Entry& entry : screen.entries) {
    Rect visible = screen.place(entry).visible;
    if (const Rect& area = screen.node(entry).tap_area; area.overlaps(visible)) {
      visible = visible.intersect(area);
    }
    entry.tap = (visible.empty() ? screen.node(entry).frame : visible).centre();
    if (!is_control(entry.role) || !screen.visible(entry)) {
      continue;
    }
    if (screen.tree.conventions.has_wide_switches && screen.node(entry).role == Role::switch_ && visible.width > 100) {
      entry.tap.x = visible.right() - 30;
      continue;
    }
    std::vector<Rect> obstacles;
    for (const int other : grid.near(visible)) {
      if (screen.places[other].visible.overlaps(visible) && takes_touch_from(screen, other, entry.node)) {
        obstacles.push_back(screen.places[other].visible);
      }
    }
    if (!obstacles.empty()) {
      entry.tap = clear_point(visible, obstacles);
    }
  }
}

}  // namespace tapsight
