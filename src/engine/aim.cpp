#include "engine/aim.hpp"

#include "base/text.hpp"
#include "engine/proof.hpp"
#include "engine/scroll.hpp"
#include "gesture/paths.hpp"

namespace tapsight {
namespace {

constexpr int k_most_reveals = 4;
constexpr Millis k_between_looks = 50ms;
constexpr Millis k_steadying_time = 2s;
constexpr Millis k_counter_time = 2500ms;

/// The same element in a later view. One that has no line of its own has no identity either, and is matched again.
Result<Found> follow(Session& session, View view, const Entry& entry, const Target& target) {
  if (const Entry* same = view.screen.entry_with_uid(entry.uid)) {
    Entry now = *same;
    return Found{std::move(view), std::move(now)};
  }
  if (entry.uid != 0) {
    return fail(Code::stale_ref, fmt::format("{} went away before it could be touched", target.name()), "tapsight ui");
  }
  std::vector<Entry> entries = match_in(session, view.screen, target);
  return only_match(session, {std::move(view), std::move(entries)}, target);
}

bool is_reachable(const Found& found) {
  return found.place().sight == Sight::visible && found.place().cover.empty();
}

/// So thin a strip of a control that the browser may hand the touch to its neighbour.
bool only_peeps(const Found& found) {
  const Rect& visible = found.place().visible;
  return visible.short_side() < std::min(10.0, found.node().frame.short_side() / 2);
}

Failure out_of_reach(const Found& found) {
  if (found.place().cover.empty()) {
    return fail(Code::covered, fmt::format("{} is out of view, where scrolling does not reach it", found.name()),
                "open or swipe to the part that holds it: tapsight ui");
  }
  const Screen& screen = found.view.screen;
  const auto dialog = std::ranges::find_if(
      screen.entries, [&](const Entry& entry) { return entry.role == Role::dialog && screen.visible(entry); });
  const bool keyboard = found.place().under_keyboard;
  return fail(Code::covered, fmt::format("{} is covered by {}", found.name(), found.place().cover),
              keyboard && screen.tree.platform == Platform::ios
                  ? "close the keyboard: tapsight button enter, or tap outside the field"
              : keyboard ? "close the keyboard: tapsight button back"
              : dialog != screen.entries.end()
                  ? fmt::format("answer the {} first: tapsight ui", entry_name(screen, *dialog))
                  : "close or scroll away what is on top: tapsight ui");
}

Result<Found> bring_clear(Session& session, Found found, const Target& target) {
  session.memory().identities.sought = found.entry.uid;
  for (int round = 0; round < k_most_reveals && (!is_reachable(found) || only_peeps(found)); ++round) {
    const std::optional<Reveal> reveal = plan_reveal(found.view.screen, found.entry.node);
    if (!reveal) {
      break;
    }
    Scrolled scrolled = TRY(scroll_by(session, std::move(found.view), reveal->scroller, reveal->axis, reveal->distance,
                                      request_for(target, false)));
    const Entry* same = scrolled.view.screen.entry_with_uid(found.entry.uid);
    View view = same != nullptr ? std::move(scrolled.view) : TRY(session.look({request_for(target, true), 0ms}));
    found = TRY(follow(session, std::move(view), found.entry, target));
  }
  return found;
}

/// A screen that has not come to rest may still be carrying the target along. Equal trees say nothing of an element
/// that is not in them, so that must have been hit twice in one place.
Result<Found> steady(Session& session, Found found, const Target& target) {
  const Instant deadline = after(k_steadying_time);
  const bool hit_once = found.node().recovered && found.view.probed->news;
  // Endless motion rests for a moment where it turns.
  const int rests_needed = found.view.restless ? 2 : !found.view.unsettled.empty() || hit_once ? 1 : 0;
  for (int rests = 0; rests < rests_needed;) {
    if (passed(deadline)) {
      return fail(Code::moving, fmt::format("{} keeps moving", found.name()),
                  "try again once it rests, or touch a point: tapsight ui --frames");
    }
    const Point before = found.node().frame.centre();
    TRY(session.pause(k_between_looks));
    found =
        TRY(follow(session, TRY(session.look({request_for(target, !is_reachable(found)), 0ms})), found.entry, target));
    // A pulse or a wobble is no danger. A drift is, in proportion to the target's size.
    const double allowed = std::clamp(found.node().frame.short_side() / 40, 0.5, 1.5);
    rests = (found.node().frame.centre() - before).length() > allowed ? 0 : rests + 1;
  }
  return found;
}

Result<Found> aim_at_point(Session& session, Matches matches, const Target& target) {
  const Screen& screen = matches.view.screen;
  const Point point = target.point.in_units(screen.tree);
  const auto spelt = [&](const Entry& entry) { return screen.visible(entry) && entry.label == target.spelling; };
  if (target.may_be_label && std::ranges::any_of(screen.entries, spelt)) {
    if (!screen.tree.screen.contains(point)) {
      return only_match(session, std::move(matches), target);
    }
    return fail(Code::ambiguous, fmt::format("{} is both a point and a label", target.name()),
                fmt::format("write text={0} for the label, or --point {0}", target.name()));
  }
  if (screen.tree.nodes.empty()) {
    return fail(Code::not_found, "the screen is empty", "tapsight ui");
  }
  return Found{std::move(matches.view), Entry{.tap = point}};
}

Result<> expect_enabled(const Found& found, const AimOptions& options) {
  return found.node().disabled && !options.may_be_disabled
             ? fail(Code::disabled, fmt::format("{} is disabled", found.name()), "do what enables it, then try again")
             : Result<>();
}

/// Takes a match to the moment before the touch.
Result<Found> close_in(Session& session, Found found, const Target& target, const AimOptions& options) {
  found = TRY(steady(session, std::move(found), target));
  if (!is_reachable(found) || only_peeps(found)) {
    found = TRY(steady(session, TRY(bring_clear(session, std::move(found), target)), target));
  }
  TRY(expect_enabled(found, options));
  return is_reachable(found) ? Result<Found>(std::move(found)) : out_of_reach(found);
}

/// Judges the last look. Where what differs may be a counter or a feed, it looks on for a while to see.
Result<Found> prove(Session& session, Found found, const Target& target, const AimOptions& options, Proof& proof) {
  const Instant deadline = after(k_counter_time);
  for (int looks = 0;; ++looks) {
    const Proof::Verdict verdict = proof.judge(found.view.screen, true);
    if (verdict == Proof::Verdict::holds) {
      session.facts().aimed_at.insert(found.entry.uid);
      return found;
    }
    if (verdict == Proof::Verdict::fails || passed(deadline) || k_between_looks * looks >= k_counter_time) {
      return proof.refuse();
    }
    TRY(session.pause(k_between_looks));
    View view = TRY(session.look({request_for(target, false), k_aiming_time}));
    found = TRY(close_in(session, TRY(follow(session, std::move(view), found.entry, target)), target, options));
  }
}

/// `proof` is made here, unless the caller has one.
Result<Found> aim_once(Session& session, const Target& target, const AimOptions& options, std::optional<Proof>& proof) {
  Matches matches = TRY(find_matches(session, target, k_aiming_time));
  if (target.kind == Target::Kind::point && !options.refine) {
    return aim_at_point(session, std::move(matches), target);
  }
  Found found = TRY(only_match(session, std::move(matches), target));
  if (!proof && !options.may_be_disabled) {
    proof.emplace(session, target, found, options.wait > 0ms);
  }
  if (options.refine) {
    found.entry = TRY(options.refine(found.view.screen, found.entry));
  }
  TRY(expect_enabled(found, options));
  // What is refused anyway is not scrolled to first.
  if (proof && found.place().sight == Sight::offscreen &&
      proof->judge(found.view.screen, false) == Proof::Verdict::fails) {
    return proof->refuse();
  }
  found = TRY(close_in(session, std::move(found), target, options));
  return proof ? prove(session, std::move(found), target, options, *proof) : found;
}

}  // namespace

Result<Found> aim(Session& session, const Target& target, const AimOptions& options) {
  const Instant deadline = session.end_of_wait(options.wait);
  while (true) {
    std::optional<Proof> proof;
    Result<Found> found = aim_once(session, target, options, proof);
    if (found || passed(deadline) || exit_status(found.error().code) != 1 || found.error().code == Code::app_crashed ||
        (proof && proof->has_refused())) {
      return found;
    }
    TRY(session.pause_or_yield(k_between_looks));
  }
}

Result<Found> aim_at_seen(Session& session, const Screen& screen, Entry entry) {
  session.memory().identities.number(screen, entry);
  std::optional<Proof> proof(std::in_place, session, screen, entry);
  const Target target{.kind = Target::Kind::ref, .spelling = entry_name(screen, entry), .number = entry.ref};
  return aim_once(session, target, {}, proof);
}

Result<> tap_seen(Session& session, const Screen& screen, const Entry& entry) {
  return session.touch(press_path({TRY(aim_at_seen(session, screen, entry)).entry.tap}));
}

Result<Point> point_in_view(Session& session, const Target& target) {
  Matches matches = TRY(find_matches(session, target, 0ms));
  if (target.kind == Target::Kind::point) {
    return TRY(aim_at_point(session, std::move(matches), target)).entry.tap;
  }
  const Found found = TRY(only_match(session, std::move(matches), target));
  if (found.place().sight == Sight::offscreen) {
    return fail(Code::covered, fmt::format("{} is out of view", found.name()),
                "scroll until both ends are in view, or move in steps with touch");
  }
  if (Proof proof(session, target, found, false); proof.judge(found.view.screen, true) != Proof::Verdict::holds) {
    return proof.refuse();
  }
  return found.entry.tap;  // It may well lie under the thing that is being dragged.
}

Result<Stage> find_stage(Session& session, const std::optional<Target>& target, Millis wait) {
  if (!target) {
    View view = TRY(session.look({.patience = k_aiming_time}));
    const Rect area = view.screen.tree.screen;
    return Stage{std::move(view), area, area.centre()};
  }
  Found found = TRY(aim(session, *target, {.wait = wait}));
  const bool at_point = target->kind == Target::Kind::point && found.entry.uid == 0;
  const Rect area = at_point ? Rect{found.entry.tap.x, found.entry.tap.y, 0, 0} : found.place().visible;
  return Stage{std::move(found.view), area, area.centre()};
}

}  // namespace tapsight
