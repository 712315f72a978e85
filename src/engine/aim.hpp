#pragma once

#include "engine/locate.hpp"

namespace tapsight {

struct AimOptions {
  Millis wait = 0ms;             ///< How long to keep looking for a target that is not ready.
  bool may_be_disabled = false;  ///< It will not be pressed, so it need not read as it did either.

  /// Swaps the match for the control that is meant by it, or refuses it.
  std::function<Result<Entry>(const Screen&, const Entry&)> refine;
};

/// Finds the target on the live screen, scrolls it clear if need be, and makes sure that a touch would reach it
/// and has its `Proof`. The entry's `tap` is where to touch. A point is taken as it is, with the whole screen as its
/// element.
Result<Found> aim(Session& session, const Target& target, const AimOptions& options = {});

/// The same for an entry of the latest look.
Result<Found> aim_at_seen(Session& session, const Screen& screen, Entry entry);
Result<> tap_seen(Session& session, const Screen& screen, const Entry& entry);

/// Where a moving finger should go to be on the target. Nothing is scrolled, since the finger may be down.
Result<Point> point_in_view(Session& session, const Target& target);

/// Where a gesture plays: on a target's visible part, around a point, or on the whole screen.
struct Stage {
  View view;
  Rect area;
  Point centre;
};
Result<Stage> find_stage(Session& session, const std::optional<Target>& target, Millis wait = 0ms);

}  // namespace tapsight
