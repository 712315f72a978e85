#pragma once

#include <vector>

#include "base/geometry.hpp"
#include "base/time.hpp"

namespace tapsight {

struct Waypoint {
  Millis at;
  Point point;
};

/// One finger: it lands at the first waypoint and lifts at the last.
using Stroke = std::vector<Waypoint>;

/// The movements of all fingers. Every gesture is sent to a device in this form.
struct TouchPath {
  std::vector<Stroke> strokes;
  bool paced = true;      ///< If false, a device may back-date the events instead of waiting between them.
  bool lands = true;      ///< False if the fingers are down already.
  bool lifts = true;      ///< False if the fingers stay down at the end.
  bool is_aimed = false;  ///< The path targets one element, so it must not be sent if that element has moved.

  Millis duration() const;
};

/// Maps each point of the path through `change`.
template <typename Change>
TouchPath with_points(TouchPath path, Change change) {
  for (Stroke& stroke : path.strokes) {
    for (Waypoint& waypoint : stroke) {
      waypoint.point = change(waypoint.point);
    }
  }
  return path;
}

struct Finger {
  int id = 0;
  Point point;
};

struct TouchEvent {
  enum class Phase { down, move, up };

  Millis at;
  Phase phase = Phase::down;
  std::vector<Finger> fingers;  ///< The fingers down after the event; for `up`, the fingers that lift.
};

/// The events of a path in time order. Fingers that do the same thing at the same time share an event.
std::vector<TouchEvent> touch_events(const TouchPath& path);

}  // namespace tapsight
