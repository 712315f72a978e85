#include "engine/act/scroll.hpp"

#include "base/text.hpp"
#include "gesture/paths.hpp"
#include "screen/layout/scrollers.hpp"

namespace tapsight {
namespace {

constexpr int k_max_corrections = 3;
constexpr double k_max_slop = 80;
constexpr Millis k_max_page_poll_interval = 1200ms;
constexpr int k_max_drags_between_looks = 40;
constexpr Millis k_time_before_flings = 4s;
constexpr int k_flings_between_looks = 4;
constexpr Millis k_fling_time = 40ms;
constexpr Millis k_fling_interval = 400ms;

/// Finds the same scroller in a later read: by its handle, or else by its frame.
int find_same_scroller(const Screen& screen, const Node& old, Axis axis) {
  int best = -1;
  double best_overlap = 0.5;
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    if (screen.places[i].is_visible() && scrolls_along(screen, i, axis)) {
      if (old.handle != 0 && node.handle == old.handle) {
        return i;
      }
      const double overlap = node.frame.intersect(old.frame).area() / node.frame.unite(old.frame).area();
      if (overlap > best_overlap) {
        best = i;
        best_overlap = overlap;
      }
    }
  }
  return best;
}

Result<int> follow_scroller(const Screen& screen, const Node& old, Axis axis) {
  const int found = find_same_scroller(screen, old, axis);
  if (found < 0) {
    return fail(Code::not_found, "the list went away while it was being scrolled", "tapsight ui");
  }
  return found;
}

struct Shift {
  double distance = 0;
  bool measured = true;
};

/// Measures how far the content moved: by the scroll offset, or else by the median shift of the lines in both reads. If
/// all of those lines are clipped at both ends, assumes the dragged distance. Returns nullopt if no line is in both.
std::optional<Shift> measure_shift(const Screen& before, int old_scroller, const Screen& now, int scroller, Axis axis,
                                   double dragged) {
  const Node& old = before.tree.nodes[old_scroller];
  const std::optional<ScrollPosition>& position = now.tree.nodes[scroller].position;
  // Rows that load above the viewport raise the offset without moving the content, so the offset is then no measure.
  const bool has_grown = old.position && position && position->limit.along(axis) != old.position->limit.along(axis) &&
                         dragged < 0 && position->offset.along(axis) >= old.position->offset.along(axis) + dragged / 2;
  if (old.position && position && !has_grown) {
    return Shift{position->offset.along(axis) - old.position->offset.along(axis)};
  }
  // A toolkit may clip a frame to its scroller, so an edge that lies on the scroller's cannot be measured.
  const auto is_unclipped = [&](double edge, const Rect& viewport) {
    return std::abs(edge - viewport.start(axis)) >= 1 && std::abs(edge - viewport.end(axis)) >= 1;
  };
  const Rect& viewport = now.tree.nodes[scroller].frame;
  std::vector<double> shifts;
  bool has_fully_clipped_line = false;
  for (const Entry& entry : before.entries) {
    const Entry* same = before.tree.contains(old_scroller, entry.node) && entry.node != old_scroller
                            ? now.entry_with_uid(entry.uid)
                            : nullptr;
    if (same == nullptr) {
      continue;
    }
    const Rect& old_frame = before.node(entry).frame;
    const Rect& new_frame = now.node(*same).frame;
    if (is_unclipped(old_frame.start(axis), old.frame) && is_unclipped(new_frame.start(axis), viewport)) {
      shifts.push_back(old_frame.start(axis) - new_frame.start(axis));
    } else if (is_unclipped(old_frame.end(axis), old.frame) && is_unclipped(new_frame.end(axis), viewport)) {
      shifts.push_back(old_frame.end(axis) - new_frame.end(axis));
    } else {
      has_fully_clipped_line = true;
    }
  }
  if (shifts.empty()) {
    return has_fully_clipped_line || has_grown ? std::optional(Shift{dragged, false}) : std::nullopt;
  }
  std::ranges::sort(shifts);
  return Shift{shifts[shifts.size() / 2]};
}

/// How much further a scroller can go, if the platform reports that.
std::optional<double> remaining_distance(const Node& scroller, Axis axis, double sign) {
  if (!scroller.position) {
    const bool blocked =
        scroller.can_scroll && !(sign > 0 ? scroller.can_scroll->forward : scroller.can_scroll->backward);
    return blocked ? std::optional(0.0) : std::nullopt;
  }
  const double offset = scroller.position->offset.along(axis);
  return sign > 0 ? scroller.position->limit.along(axis) - offset : offset;
}

struct Drag {
  TouchPath path;
  double distance = 0;
};

/// Plans one drag towards `distance`. Only its start must be on the scroller, so a small scroller gets long drags too.
Result<Drag> plan_drag(const Screen& screen, int scroller, Axis axis, double distance, double slop,
                       const InputTraits& traits) {
  const Rect& visible = screen.places[scroller].visible;
  const double sign = distance > 0 ? 1 : -1;
  const std::optional<Point> start = drag_start(screen, scroller, axis, sign);
  if (!start) {
    return fail(Code::covered, "there is no place to scroll from: a finger would change a slider, a wheel or a map",
                "to drag there anyway, use swipe with two points: tapsight ui --frames");
  }
  const Point from = *start;
  double max_step =
      (sign > 0 ? from.along(axis) - screen.tree.screen.start(axis) : screen.tree.screen.end(axis) - from.along(axis)) -
      slop - 2;
  if (!screen.tree.nodes[scroller].position) {
    max_step = std::min(max_step, visible.extent(axis) / 2);  // Some lines must stay in view to measure by.
  }
  const double step = std::min(std::abs(distance), std::max(max_step, 1.0));
  const Point to = from - on_axis(axis, sign * (step + slop));
  return Drag{traits.eased_drags ? eased_scroll_path(from, to, traits.touch_slop) : scroll_path(from, to), sign * step};
}

/// Whether several drags may follow one look. They may not if something that a drag changes could come under the
/// finger.
Result<bool> may_repeat_drags(Session& session, const Screen& screen, int scroller, Axis axis) {
  const auto is_harmless = [axis](const Screen& read, int list) {
    return list >= 0 &&
           std::none_of(read.tree.nodes.begin() + list + 1, read.tree.nodes.begin() + read.tree.nodes[list].end,
                        [axis](const Node& node) { return is_changed_by_drag(node, axis); });
  };
  if (!is_harmless(screen, scroller)) {
    return false;
  }
  if (!screen.tree.conventions.is_web_page) {
    return true;
  }
  const View whole = TRY(session.look({{.whole = true}, 0ms}));
  return is_harmless(whole.screen, find_same_scroller(whole.screen, screen.tree.nodes[scroller], axis));
}

Result<Scrolled> drag_by(Session& session, View view, int scroller, Axis axis, double distance,
                         const ReadRequest& request, Instant deadline) {
  Scrolled scrolled{.view = std::move(view), .scroller = scroller};
  const InputTraits traits = session.device().traits();
  double slop = traits.touch_slop;
  std::optional<bool> may_repeat;
  for (int corrections = 0; corrections <= k_max_corrections && !passed(deadline);) {
    const Screen& screen = scrolled.view.screen;
    const double remaining = distance - scrolled.moved;
    const double reachable = std::min(
        std::abs(remaining),
        remaining_distance(screen.tree.nodes[scrolled.scroller], axis, remaining).value_or(std::abs(remaining)));
    const double shortest = traits.touch_slop + traits.min_travel - slop;  // Any less, and the drag would be a tap.
    if (reachable < std::max(0.75, shortest / 2)) {
      break;
    }
    const Drag drag = TRY(plan_drag(screen, scrolled.scroller, axis,
                                    std::copysign(std::max(reachable, shortest), remaining), slop, traits));
    // If the scroll offset can measure the result, a long distance is covered by many drags between two looks.
    int drags =
        screen.tree.nodes[scrolled.scroller].position && screen.tree.conventions.is_web_page && scrolled.moved != 0
            ? std::clamp(rounded(reachable / std::abs(drag.distance)) - 1, 1, k_max_drags_between_looks)
            : 1;
    if (drags > 1 && !may_repeat) {
      may_repeat = TRY(may_repeat_drags(session, screen, scrolled.scroller, axis));
    }
    drags = may_repeat.value_or(false) ? drags : 1;
    TRY(session.touch(drags == 1 ? drag.path : repeated_path(drag.path, drags)));
    View next = TRY(session.look({request, k_settle_timeout, true}));
    const int found = find_same_scroller(next.screen, screen.tree.nodes[scrolled.scroller], axis);
    const std::optional<Shift> shift =
        found < 0 ? std::nullopt : measure_shift(screen, scrolled.scroller, next.screen, found, axis, drag.distance);
    scrolled.view = std::move(next);
    scrolled.scroller = found;
    if (!shift) {
      return fail(Code::not_found,
                  fmt::format("after scrolling {}, the content changed so that the distance cannot be measured",
                              rounded(std::abs(scrolled.moved))),
                  "tapsight ui");
    }
    scrolled.moved += shift->distance;
    scrolled.measured = scrolled.measured && shift->measured;
    // Content that snaps into place, or does not follow, gets no closer with more drags.
    if (std::abs(distance - scrolled.moved) > std::abs(remaining) - 0.5) {
      scrolled.at_end = std::abs(shift->distance) < 0.5 && remaining * distance > 0;
      break;
    }
    corrections += std::abs(drag.distance) >= reachable ? 1 : 0;
    // The view's real touch slop may differ from the reported one, so the next drag uses the slop just measured.
    if (const double extra_slop = std::abs(drag.distance) - std::abs(shift->distance);
        drags == 1 && extra_slop >= -slop && extra_slop < k_max_slop) {
      slop += extra_slop;
    }
  }
  if (const std::optional<double> room =
          remaining_distance(scrolled.view.screen.tree.nodes[scrolled.scroller], axis, distance)) {
    scrolled.at_end = *room < 1;
  }
  return scrolled;
}

/// Whether a spinner stands where the list's next rows would be.
bool has_spinner_at_end(const Screen& screen, int scroller, Axis axis, double sign) {
  const Entry* last = nullptr;
  for (const Entry& entry : screen.entries) {
    const auto position_of = [&](const Entry& one) { return screen.node(one).frame.centre().along(axis) * sign; };
    if (screen.visible(entry) && screen.place(entry).scroller == scroller &&
        (last == nullptr || position_of(entry) > position_of(*last))) {
      last = &entry;
    }
  }
  return last != nullptr && last->role == Role::progress &&
         without_digits(screen.node(*last).value) == screen.node(*last).value;
}

uint64_t content_hash(const Screen& screen, int scroller) {
  uint64_t hash = 0;
  for (const Entry& entry : screen.entries) {
    if (screen.tree.contains(scroller, entry.node) && entry.role != Role::progress && !entry.ticking) {
      hash = hash_text(entry.label, hash);
    }
  }
  return hash;
}

/// At the end of a list, waits for any pending work that may load more rows.
Result<Scrolled> await_more_rows(Session& session, Scrolled scrolled, Axis axis, double sign,
                                 const ReadRequest& request) {
  const uint64_t content = content_hash(scrolled.view.screen, scrolled.scroller);
  // A page that polls its scroll position notices the scroll only at its next poll.
  const Instant next_poll = after(k_max_page_poll_interval);
  const auto may_load = [&] {
    const bool polls = scrolled.view.screen.tree.conventions.is_web_page && scrolled.view.has(Pending::Kind::unseen);
    return (polls && !passed(next_poll)) || !scrolled.view.unsettled.empty() ||
           scrolled.view.has(Pending::Kind::slow_timer) || scrolled.view.has(Pending::Kind::late_request) ||
           scrolled.view.has(Pending::Kind::long_timer) || scrolled.view.has(Pending::Kind::lingering) ||
           has_spinner_at_end(scrolled.view.screen, scrolled.scroller, axis, sign);
  };
  for (const Instant deadline = after(k_settle_timeout); may_load() && !passed(deadline);) {
    TRY(session.pause(50ms));
    View next =
        TRY(session.look({.request = request, .max_wait = std::max(1ms, time_left(deadline)), .after_input = true}));
    const int found = TRY(follow_scroller(next.screen, scrolled.view.screen.tree.nodes[scrolled.scroller], axis));
    scrolled.view = std::move(next);
    scrolled.scroller = found;
    const std::optional<double> room = remaining_distance(scrolled.view.screen.tree.nodes[found], axis, sign);
    scrolled.has_grown = room ? *room >= 1 : content_hash(scrolled.view.screen, found) != content;
    if (scrolled.has_grown) {
      scrolled.at_end = false;
      return scrolled;
    }
  }
  scrolled.is_loading = may_load();
  scrolled.at_end = !scrolled.is_loading;
  return scrolled;
}

}  // namespace

Result<Scrolled> scroll_by(Session& session, View view, int scroller, Axis axis, double distance,
                           const ReadRequest& request, bool awaits_more) {
  const Instant deadline = after(k_scroll_timeout);
  Scrolled scrolled{.view = std::move(view), .scroller = scroller};
  while (true) {
    Scrolled step = TRY(drag_by(session, std::move(scrolled.view), scrolled.scroller, axis, distance - scrolled.moved,
                                request, deadline));
    step.moved += scrolled.moved;
    step.measured = step.measured && scrolled.measured;
    const bool had_grown = scrolled.has_grown;
    scrolled = std::move(step);
    if (scrolled.at_end && awaits_more) {
      scrolled = TRY(await_more_rows(session, std::move(scrolled), axis, std::copysign(1, distance), request));
    }
    if (!scrolled.has_grown || std::abs(distance - scrolled.moved) < 1 || passed(deadline)) {
      scrolled.has_grown = scrolled.has_grown || had_grown;
      return scrolled;
    }
  }
}

Result<Scrolled> scroll_to_end(Session& session, View view, int scroller, Axis axis, double sign) {
  const Instant deadline = after(k_scroll_timeout);
  Scrolled scrolled{.view = std::move(view), .scroller = scroller};
  const auto can_go_on = [&] {
    const Node& node = scrolled.view.screen.tree.nodes[scrolled.scroller];
    return !node.position && node.can_scroll && !remaining_distance(node, axis, sign);
  };
  if (can_go_on()) {
    scrolled =
        TRY(drag_by(session, std::move(scrolled.view), scroller, axis, sign * 1e9, {}, after(k_time_before_flings)));
  }
  const double dragged = scrolled.moved;
  const bool measured = scrolled.measured;
  bool has_flung = false;
  for (; can_go_on() && !scrolled.at_end && !passed(deadline); has_flung = true) {
    scrolled = TRY(fling(session, std::move(scrolled.view), scrolled.scroller, axis, sign, k_flings_between_looks, {}));
  }
  if (!has_flung || !can_go_on()) {
    scrolled = TRY(scroll_by(session, std::move(scrolled.view), scrolled.scroller, axis, sign * 1e9));
  }
  scrolled.moved += dragged;
  scrolled.measured = scrolled.measured && measured && !has_flung;
  scrolled.has_flung = has_flung;
  return scrolled;
}

double page_distance(const Screen& screen, int scroller, Axis axis) {
  return std::max(1.0, std::round(uncovered_area(screen, scroller).extent(axis) * 0.8));
}

std::optional<Reveal> plan_reveal(const Screen& screen, int node) {
  int subject = node;
  for (int scroller = screen.places[node].scroller; scroller >= 0; scroller = screen.places[scroller].scroller) {
    const Place& place = screen.places[scroller];
    if (!place.is_hittable()) {
      subject = scroller;  // This scroller must be scrolled into view first.
      continue;
    }
    const Rect area = uncovered_area(screen, scroller);
    const Rect& frame = screen.tree.nodes[subject].frame;
    for (const Axis axis : {Axis::y, Axis::x}) {
      const double middle = frame.centre().along(axis);
      const double distance = middle - area.centre().along(axis);
      const bool outside = middle < area.start(axis) || middle > area.end(axis);
      const double room = remaining_distance(screen.tree.nodes[scroller], axis, distance).value_or(std::abs(distance));
      if (outside && scrolls_along(screen, scroller, axis) && room >= 1) {
        return Reveal{scroller, axis, std::round(distance)};
      }
    }
  }
  return std::nullopt;
}

Result<Scrolled> fling(Session& session, View view, int scroller, Axis axis, double direction, int count,
                       const ReadRequest& request) {
  const Stroke drag = TRY(plan_drag(view.screen, scroller, axis, std::copysign(1e9, direction), 0, {})).path.strokes[0];
  if (count > 1 && !TRY(may_repeat_drags(session, view.screen, scroller, axis))) {
    count = 1;
  }
  for (int flings = 0; flings < count; ++flings) {
    TRY(session.touch(lines_path({{drag.front().point, drag.back().point}}, k_fling_time, 4)));
    if (flings + 1 < count) {
      TRY(session.pause(k_fling_interval));
    }
  }
  View next = TRY(session.look({request, k_settle_timeout, true}));
  const int found = TRY(follow_scroller(next.screen, view.screen.tree.nodes[scroller], axis));
  return Scrolled{.view = std::move(next), .scroller = found};
}

}  // namespace tapsight
