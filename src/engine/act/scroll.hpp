#pragma once

#include "engine/locate/locate.hpp"

namespace tapsight {

inline constexpr Millis k_scroll_timeout = 30s;

struct Scrolled {
  View view;         ///< The screen afterwards.
  double moved = 0;  ///< Positive is down or right.
  bool at_end = false;
  int scroller = -1;        ///< The scroller's node in `view`; -1 if it has gone.
  bool measured = true;     ///< False if a part of `moved` is estimated from the finger's travel.
  bool is_loading = false;  ///< The list is at its end, but more rows may still be loading.
  bool has_grown = false;   ///< More rows were loaded while the list was at its end.
  bool has_flung = false;   ///< `moved` leaves out the flings, which cannot be measured.
};

/// Drags a scroller's content without a fling, measures how far it went, and drags again to correct it. With
/// `awaits_more`, the end counts as reached only when nothing is loading.
Result<Scrolled> scroll_by(Session& session, View view, int scroller, Axis axis, double distance,
                           const ReadRequest& request = {}, bool awaits_more = true);

/// Drags to the end. A long list that tells when it has ended, but not how far that is, is flung.
Result<Scrolled> scroll_to_end(Session& session, View view, int scroller, Axis axis, double sign);

/// How far to scroll for the next screenful, with some of this one left in view.
double page_distance(const Screen& screen, int scroller, Axis axis);

/// The scroll that brings a node to the middle of the area that no bar covers.
struct Reveal {
  int scroller = -1;
  Axis axis = Axis::y;
  double distance = 0;
};

/// Returns nullopt if the node is already in that area, or if no visible scroller could help.
std::optional<Reveal> plan_reveal(const Screen& screen, int node);

/// Flings the content at full speed, `count` times. The distance is not measured.
Result<Scrolled> fling(Session& session, View view, int scroller, Axis axis, double direction, int count,
                       const ReadRequest& request);

}  // namespace tapsight
