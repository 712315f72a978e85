#include "gesture/touch_path.hpp"

#include <map>
#include <utility>

namespace tapsight {

Millis TouchPath::duration() const {
  Millis longest = 0ms;
  for (const Stroke& stroke : strokes) {
    longest = std::max(longest, stroke.back().at);
  }
  return longest;
}

std::vector<TouchEvent> touch_events(const TouchPath& path) {
  using Phase = TouchEvent::Phase;
  std::map<std::pair<Millis, Phase>, std::vector<Finger>> changes;
  for (int id = 0; id < std::ssize(path.strokes); ++id) {
    const Stroke& stroke = path.strokes[id];
    changes[{stroke.front().at, Phase::down}].push_back({id, stroke.front().point});
    for (size_t i = 1; i < stroke.size(); ++i) {
      if (stroke[i].point != stroke[i - 1].point) {
        changes[{stroke[i].at, Phase::move}].push_back({id, stroke[i].point});
      }
    }
    changes[{stroke.back().at, Phase::up}].push_back({id, stroke.back().point});
  }
  std::vector<TouchEvent> events;
  std::map<int, Point> down;
  for (const auto& [moment, fingers] : changes) {
    TouchEvent event{moment.first, moment.second, {}};
    for (const Finger& finger : fingers) {
      down[finger.id] = finger.point;
      if (event.phase == Phase::up) {
        down.erase(finger.id);
        event.fingers.push_back(finger);
      }
    }
    if (event.phase != Phase::up) {
      for (const auto& [id, point] : down) {
        event.fingers.push_back({id, point});
      }
    }
    if ((event.phase != Phase::down || path.lands) && (event.phase != Phase::up || path.lifts)) {
      events.push_back(std::move(event));
    }
  }
  return events;
}

}  // namespace tapsight
