#include "screen/layout/scrollers.hpp"

#include <algorithm>
#include <unordered_map>

namespace tapsight {
namespace {

/// If no direction is declared, a scroller is horizontal when its children are side by side in one strip.
bool runs_sideways(const Tree& tree, int scroller) {
  const Node& node = tree.nodes[scroller];
  const std::vector<int> children = tree.children(scroller);
  if (node.sideways || children.size() < 2) {
    return node.sideways;
  }
  const Rect& first = tree.nodes[children[0]].frame;
  return first.height > node.frame.height / 2 &&
         std::ranges::all_of(children.begin() + 1, children.end(), [&](int child) {
           const Rect& frame = tree.nodes[child].frame;
           return frame.x >= first.centre().x && frame.y < first.bottom();
         });
}

More more_in(const Screen& screen, int scroller) {
  const Node& node = screen.tree.nodes[scroller];
  if (const auto& position = node.position) {
    return {.above = position->offset.y >= 1,
            .below = position->limit.y - position->offset.y >= 1,
            .left = position->offset.x >= 1,
            .right = position->limit.x - position->offset.x >= 1};
  }
  if (const auto& room = node.room) {
    return runs_sideways(screen.tree, scroller) ? More{.left = room->back, .right = room->on}
                                                : More{.above = room->back, .below = room->on};
  }
  More more;
  const Rect& view = screen.places[scroller].visible;
  for (int i = scroller + 1; i < node.end; ++i) {
    const Node& inner = screen.tree.nodes[i];
    if (!inner.frame.empty() && screen.places[i].sight != Sight::hidden &&
        (!inner.label.empty() || is_control(inner.role))) {
      const Point centre = inner.frame.centre();
      more.above = more.above || centre.y < view.y;
      more.below = more.below || centre.y > view.bottom();
      more.left = more.left || centre.x < view.x;
      more.right = more.right || centre.x > view.right();
    }
    if (inner.scrollable || screen.places[i].sight == Sight::offscreen) {
      i = inner.frame.empty() || (inner.label.empty() && !inner.scrollable) ? i : inner.end - 1;
    }
  }
  more.somewhere = !more.any() && screen.tree.conventions.omits_offscreen;
  return more;
}

std::vector<Rect> solids_over(const Screen& screen, int scroller) {
  std::vector<Rect> holes;
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (screen.tree.nodes[i].solid && !screen.tree.holds(i, scroller) && screen.places[i].sight == Sight::visible) {
      holes.push_back(screen.places[i].visible);
    }
  }
  return holes;
}

}  // namespace

bool scrolls_along(const Screen& screen, int node, Axis axis) {
  const Node& scroller = screen.tree.nodes[node];
  if (!scroller.scrollable) {
    return false;
  }
  return scroller.position ? scroller.position->limit.along(axis) >= 1
                           : runs_sideways(screen.tree, node) == (axis == Axis::x);
}

int innermost_scroller_at(const Screen& screen, Point point) {
  for (int i = screen.tree.size() - 1; i >= 0; --i) {
    if (screen.tree.nodes[i].scrollable && screen.places[i].is_clear() && screen.places[i].visible.contains(point)) {
      return i;
    }
  }
  return -1;
}

int likeliest_scroller(const Screen& screen, Axis axis, int within) {
  std::vector<double> room(screen.tree.nodes.size(), -1);
  int best = -1;
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (screen.places[i].is_clear() && scrolls_along(screen, i, axis) &&
        (within < 0 ? !screen.tree.nodes[i].wheel : screen.tree.holds(within, i))) {
      room[i] = screen.places[i].visible.area();
      int outer = screen.places[i].scroller;
      while (outer >= 0 && room[outer] < 0) {
        outer = screen.places[outer].scroller;
      }
      if (outer >= 0) {
        room[outer] = std::max(0.0, room[outer] - room[i]);
      }
    }
  }
  for (int i = 0; i < screen.tree.size(); ++i) {
    if (room[i] >= 0 && (best < 0 || room[i] >= room[best])) {
      best = i;
    }
  }
  return best;
}

Rect clear_area(const Screen& screen, int scroller) {
  const Rect& view = screen.places[scroller].visible;
  std::vector<Rect> bars = solids_over(screen, scroller);
  std::erase_if(bars, [&](const Rect& hole) { return hole.width < view.width / 2; });
  const Rect clear = largest_free_part(view, bars);
  return clear.empty() ? view : clear;
}

Rect draggable_area(const Screen& screen, int scroller, Axis axis) {
  std::vector<Rect> holes = solids_over(screen, scroller);
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    const bool foreign = !screen.tree.holds(scroller, i) && (node.clickable || is_control(node.role));
    const bool keeps_drags = node.grabs || node.role == Role::slider || scrolls_along(screen, i, axis);
    if (!screen.tree.holds(i, scroller) && screen.places[i].is_clear() && (foreign || keeps_drags)) {
      holes.push_back(screen.places[i].visible);
    }
  }
  return largest_free_part(screen.places[scroller].visible, holes);
}

void mark_closed_panels(Screen& screen) {
  const Rect& area = screen.tree.screen;
  for (const Entry& entry : screen.entries) {
    Place& place = screen.places[entry.node];
    const Node& node = screen.node(entry);
    if (place.sight != Sight::offscreen || !node.measured) {  // Only a page's frames out of view can be trusted.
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
  }
}

void describe_scrollers(Screen& screen) {
  screen.main_scroller = likeliest_scroller(screen, Axis::y);
  std::unordered_map<int, size_t> entry_at;
  for (size_t i = 0; i < screen.entries.size(); ++i) {
    entry_at[screen.entries[i].node] = i;
  }
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    const More more = node.scrollable && !node.wheel && screen.places[i].is_clear() ? more_in(screen, i) : More{};
    const bool holds_main = screen.main_scroller >= 0 && screen.tree.holds(i, screen.main_scroller);
    if (i == screen.main_scroller) {
      screen.more = more;
    } else if (more.any() && !(more.somewhere && holds_main)) {
      const auto found = entry_at.find(i);
      Entry& entry =
          found != entry_at.end() ? screen.entries[found->second] : screen.entries.emplace_back(Entry{.node = i});
      entry.more = more;
      if (!is_control(entry.role) && !entry.opaque && entry.role != Role::dialog) {
        entry.role = node.role == Role::list ? Role::list : Role::scroll;
      }
    }
  }
}

}  // namespace tapsight
