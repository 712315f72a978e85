#pragma once

#include "explore/exploration.hpp"

namespace tapsight {

/// Walks through the app on one device, and adds what it finds to the exploration.
class Walker {
 public:
  Walker(Exploration& exploration, Visitor& visitor)
      : m_shared(exploration), m_map(exploration.map), m_visitor(visitor) {}

  /// Starts the app, and adds its first screen.
  Result<> start();

  /// Tries actions until none is left, or until the time before `deadline` is needed for replaying the faults.
  Result<> walk(Instant deadline);

 private:
  using Lock = std::unique_lock<std::mutex>;

  int take_action(Instant deadline, Millis max_reserve);
  Result<> try_action(int index);
  Result<bool> go_to(const MapAction& action);
  Result<bool> follow(const std::vector<int>& way, const MapAction& action);
  Result<bool> scroll_to(const MapAction& action);
  Result<> start_at(const Steps& steps, bool is_shortcut = false);
  Result<bool> play(const Steps& steps);
  Result<> arrive(const Move& move);
  std::vector<Steps> ways_here(const Move& move) const;
  bool offers(const MapAction& action);
  bool is_on_screen_of(int state);

  Exploration& m_shared;
  AppMap& m_map;
  Visitor& m_visitor;
  Position m_position;
  Steps m_trail;                   ///< The steps since the app last had its saved data; empty if they are too many.
  bool m_may_have_changed = true;  ///< The app's data may differ from the saved data.
  Instant m_deadline = Instant::max();
};

}  // namespace tapsight
