#pragma once

#include "engine/locate/related.hpp"

namespace tapsight {

struct AimOptions {
  Millis wait = 0ms;             ///< How long to keep looking for a target that is not ready.
  bool may_be_disabled = false;  ///< The target will not be pressed, so the `Proof` is skipped too.

  /// Replaces the matched entry with the control that it refers to, or fails.
  std::function<Result<Entry>(const Screen&, const Entry&)> refine;
};

/// Finds the target on the live screen, scrolls it into view if needed, and checks that it is actionable and passes its
/// `Proof`. The entry's `tap` is where to touch. A point target is used unchecked, with the whole screen as its
/// element.
Result<Found> aim(Session& session, const Target& target, const AimOptions& options = {});

/// Like `aim`, for an entry of the latest look.
Result<Found> aim_at_entry(Session& session, const Screen& screen, Entry entry);

/// Taps an entry of the latest look. The answer reports the tap, unless `is_named` says that the user chose the entry.
Result<> tap_entry(Session& session, const Screen& screen, const Entry& entry, bool is_named = false);

/// The target's tap point, for a finger that is moving. Does not scroll, since the finger may be down.
Result<Point> visible_tap_point(Session& session, const Target& target);

/// Where a gesture is performed: on a target's visible part, around a point, or on the whole screen.
struct GestureArea {
  View view;
  Rect area;
  Point centre;
};
Result<GestureArea> find_gesture_area(Session& session, const std::optional<Target>& target, Millis wait = 0ms);

}  // namespace tapsight
