#include "screen/layout/scrollers.hpp"

#include <algorithm>

#include "screen/layout/tap_points.hpp"

namespace tapsight {
namespace {

/// The system reserves drags that start at the screen's edge for its own gestures.
constexpr double k_screen_margin = 24;
constexpr double k_min_room = 4;

/// If no direction is declared, a scroller is horizontal when its children are side by side in one strip.
bool is_horizontal_scroller(const Tree& tree, int scroller) {
  const Node& node = tree.nodes[scroller];
  const std::vector<int> children = tree.children(scroller);
  if (node.horizontal || children.size() < 2) {
    return node.horizontal;
  }
  const Rect& first = tree.nodes[children[0]].frame;
  return first.height > node.frame.height / 2 &&
         std::ranges::all_of(children.begin() + 1, children.end(), [&](int child) {
           const Rect& frame = tree.nodes[child].frame;
           return frame.x >= first.centre().x && frame.y < first.bottom();
         });
}

More find_overflow(const Screen& screen, int scroller) {
  const Node& node = screen.tree.nodes[scroller];
  if (const auto& position = node.position) {
    return {.above = position->offset.y >= 1,
            .below = position->limit.y - position->offset.y >= 1,
            .left = position->offset.x >= 1,
            .right = position->limit.x - position->offset.x >= 1};
  }
  if (node.can_scroll) {
    const auto [backward, forward] = *node.can_scroll;
    return is_horizontal_scroller(screen.tree, scroller) ? More{.left = backward, .right = forward}
                                                         : More{.above = backward, .below = forward};
  }
  More overflow;
  const Rect& viewport = screen.places[scroller].visible;
  for (int i = scroller + 1; i < node.end; ++i) {
    const Node& inner = screen.tree.nodes[i];
    if (!inner.frame.empty() && !screen.places[i].is_hidden() && (!inner.label.empty() || is_control(inner.role))) {
      const Point centre = inner.frame.centre();
      overflow.above = overflow.above || centre.y < viewport.y;
      overflow.below = overflow.below || centre.y > viewport.bottom();
      overflow.left = overflow.left || centre.x < viewport.x;
      overflow.right = overflow.right || centre.x > viewport.right();
    }
    // The contents of a nested scroller, or of an offscreen row, say nothing more about this scroller.
    if (!inner.frame.empty() && (inner.scrollable || (screen.places[i].is_offscreen() && !inner.label.empty()))) {
      i = inner.end - 1;
    }
  }
  overflow.unknown_direction = !overflow.any() && screen.tree.conventions.omits_offscreen;
  return overflow;
}

std::vector<Rect> occluders_over(const Screen& screen, int scroller) {
  std::vector<Rect> obstacles;
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (screen.tree.nodes[i].occludes && !screen.tree.contains(i, scroller) && screen.places[i].is_visible()) {
      obstacles.push_back(screen.places[i].visible);
    }
  }
  return obstacles;
}

/// The largest free part of an area. Among short gaps, it prefers one that leaves the finger a long way to travel.
Rect room_to_start(const Rect& area, std::span<const Rect> obstacles, Axis axis, double sign) {
  const Rect largest = largest_free_part(area, obstacles);
  if (largest.extent(axis) >= area.extent(axis) / 3) {
    return largest;
  }
  const Rect last_third = area.intersect(area.moved(on_axis(axis, sign * area.extent(axis) * 2 / 3)));
  const Rect gap = largest_free_part(last_third, obstacles);
  return gap.short_side() >= k_min_room ? gap : largest;
}

}  // namespace

bool scrolls_along(const Screen& screen, int node, Axis axis) {
  const Node& scroller = screen.tree.nodes[node];
  if (!scroller.scrollable) {
    return false;
  }
  return scroller.position ? scroller.position->limit.along(axis) >= 1
                           : is_horizontal_scroller(screen.tree, node) == (axis == Axis::x);
}

int innermost_scroller_at(const Screen& screen, Point point) {
  for (int i = screen.tree.size() - 1; i >= 0; --i) {
    if (screen.tree.nodes[i].scrollable && screen.places[i].is_hittable() && screen.places[i].visible.contains(point)) {
      return i;
    }
  }
  return -1;
}

int default_scroller(const Screen& screen, Axis axis, int within) {
  std::vector<double> own_area(screen.tree.nodes.size(), -1);
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (screen.places[i].is_hittable() && scrolls_along(screen, i, axis) &&
        (within < 0 ? !screen.tree.nodes[i].wheel : screen.tree.contains(within, i))) {
      own_area[i] = screen.places[i].visible.area();
      int outer = screen.places[i].scroller;
      while (outer >= 0 && own_area[outer] < 0) {
        outer = screen.places[outer].scroller;
      }
      if (outer >= 0) {
        own_area[outer] = std::max(0.0, own_area[outer] - own_area[i]);
      }
    }
  }
  const auto best = std::max_element(own_area.rbegin(), own_area.rend());  // The later scroller wins a tie.
  return best == own_area.rend() || *best < 0 ? -1 : static_cast<int>(own_area.rend() - best) - 1;
}

Rect uncovered_area(const Screen& screen, int scroller) {
  const Rect& viewport = screen.places[scroller].visible;
  std::vector<Rect> bars = occluders_over(screen, scroller);
  std::erase_if(bars, [&](const Rect& obstacle) { return obstacle.width < viewport.width / 2; });
  const Rect free = largest_free_part(viewport, bars);
  return free.empty() ? viewport : free;
}

bool is_changed_by_drag(const Node& node, Axis axis) {
  return node.consumes_drags || node.wheel || node.role == Role::slider ||
         (node.role == Role::switch_ && axis == Axis::x);
}

std::optional<Point> drag_start(const Screen& screen, int scroller, Axis axis, double sign) {
  std::vector<Rect> harmful;
  std::vector<Rect> unhelpful = occluders_over(screen, scroller);
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    if (screen.tree.contains(i, scroller) || !screen.places[i].is_hittable()) {
      continue;
    }
    const Rect& visible = screen.places[i].visible;
    const bool is_outside_control = !screen.tree.contains(scroller, i) && (node.clickable || is_control(node.role));
    if (is_changed_by_drag(node, axis)) {
      const bool is_knob = node.role == Role::slider && slider_track(screen.tree, i) != node.frame;
      harmful.push_back((is_knob ? visible.unite(slider_track(screen.tree, i)) : visible).inset(-k_touch_reach));
    } else if (is_outside_control || scrolls_along(screen, i, axis)) {
      unhelpful.push_back(visible);
    }
  }
  unhelpful.insert(unhelpful.end(), harmful.begin(), harmful.end());
  const Rect& visible = screen.places[scroller].visible;
  for (const std::vector<Rect>* obstacles : {&unhelpful, &harmful}) {
    for (const Rect& area : {visible.intersect(screen.tree.screen.inset(k_screen_margin)), visible}) {
      if (const Rect free = room_to_start(area, *obstacles, axis, sign); free.short_side() >= k_min_room) {
        return free.centre() + on_axis(axis, sign * free.extent(axis) * 0.4);
      }
    }
  }
  return std::nullopt;
}

bool is_on_other_slide(const Screen& screen, int node) {
  // Two screens of an app may also lie side by side, and then the earlier one has been left.
  constexpr double k_max_slide_share = 0.75;
  const Tree& tree = screen.tree;
  for (int slide = node; tree.nodes[slide].parent >= 0 && screen.places[slide].is_offscreen();
       slide = tree.nodes[slide].parent) {
    const Rect& frame = tree.nodes[slide].frame;
    const int track = tree.nodes[slide].parent;
    if (!tree.nodes[slide].measured || frame.height > tree.screen.height * k_max_slide_share) {
      continue;
    }
    for (int other = track + 1; other < tree.nodes[track].end; other = tree.nodes[other].end) {
      const Rect& shown = tree.nodes[other].frame;
      if (screen.places[other].is_visible() && std::abs(shown.y - frame.y) <= 1 &&
          std::abs(shown.width - frame.width) <= 1 && !shown.overlaps(frame)) {
        return true;
      }
    }
  }
  return false;
}

void mark_closed_panels(Screen& screen) {
  const Rect& area = screen.tree.screen;
  for (const Entry& entry : screen.entries) {
    Place& place = screen.places[entry.node];
    const Node& node = screen.node(entry);
    if (!place.is_offscreen() || !node.measured) {  // Only web pages have reliable offscreen frames.
      continue;
    }
    for (const Axis axis : {Axis::x, Axis::y}) {
      int scroller = place.scroller;
      while (scroller >= 0 && !scrolls_along(screen, scroller, axis)) {
        scroller = screen.places[scroller].scroller;
      }
      const bool is_outside = node.frame.end(axis) <= area.start(axis) || node.frame.start(axis) >= area.end(axis);
      place.closed = place.closed || (is_outside && scroller < 0);
    }
    place.closed = place.closed && !is_on_other_slide(screen, entry.node);
  }
}

void mark_scrollers(Screen& screen) {
  screen.main_scroller = default_scroller(screen, Axis::y);
  const std::vector<int> entry_at = screen.entry_indexes();
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    const More overflow =
        node.scrollable && !node.wheel && screen.places[i].is_hittable() ? find_overflow(screen, i) : More{};
    const bool contains_main = screen.main_scroller >= 0 && screen.tree.contains(i, screen.main_scroller);
    if (i == screen.main_scroller) {
      screen.more = overflow;
    } else if (overflow.any() && !(overflow.unknown_direction && contains_main)) {
      Entry& entry = entry_at[i] >= 0 ? screen.entries[entry_at[i]] : screen.entries.emplace_back(Entry{.node = i});
      entry.more = overflow;
      if (!is_control(entry.role) && !entry.opaque && entry.role != Role::dialog) {
        entry.role = node.role == Role::list ? Role::list : Role::scroll;
      }
    }
  }
}

}  // namespace tapsight
