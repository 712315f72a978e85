#include "engine/act/aim.hpp"

#include "engine/act/scroll.hpp"
#include "engine/answer/filled.hpp"
#include "engine/proof/dialog_guards.hpp"
#include "engine/proof/proof.hpp"
#include "gesture/paths.hpp"

namespace tapsight {
namespace {

constexpr int k_max_scrolls = 4;
constexpr Millis k_aim_poll_interval = 50ms;
constexpr Millis k_stationary_timeout = 2s;
constexpr Millis k_max_watch_time = 15s;

/// Finds the same element in a later view. An element with no outline line has no uid, so the target is matched again.
Result<Found> find_again(Session& session, View view, const Entry& entry, const Target& target) {
  if (const Entry* same = view.screen.entry_with_uid(entry.uid)) {
    Entry now = *same;
    if (entry.cell_node >= 0) {  // Only the match has the cell's position in its row.
      const std::vector<Entry> cells = matching_entries(session, view.screen, target);
      if (const auto cell = std::ranges::find(cells, entry.uid, &Entry::uid); cell != cells.end()) {
        now = *cell;
      }
    }
    return Found{std::move(view), std::move(now)};
  }
  // A row that scrolls into view may be drawn anew. A label finds it again, and the proof then compares its lines.
  std::vector<Entry> entries = matching_entries(session, view.screen, target);
  if (entry.uid != 0 && (is_identity_target(session, target) || entries.size() != 1 || entries[0].role != entry.role)) {
    return fail(Code::stale_ref, fmt::format("{} went away before it could be touched", target.name()), "tapsight ui");
  }
  return expect_one_match(session, {std::move(view), std::move(entries)}, target);
}

/// Whether so thin a strip of the control is visible that the browser may give the touch to a neighbour.
bool is_barely_visible(const Found& found) {
  const Rect& visible = found.place().visible;
  return visible.short_side() < std::min(10.0, found.node().frame.short_side() / 2);
}

Failure unreachable_error(Session& session, const Found& found) {
  if (found.place().cover.empty()) {
    return fail(Code::covered, fmt::format("{} is out of view, where scrolling does not reach it", found.name()),
                "open or swipe to the part that holds it: tapsight ui");
  }
  const Screen& screen = found.view.screen;
  const auto dialog = std::ranges::find_if(
      screen.entries, [&](const Entry& entry) { return entry.role == Role::dialog && screen.visible(entry); });
  std::string hint = "close or scroll away what is on top: tapsight ui";
  if (found.place().under_keyboard) {
    hint = session.device().traits().back_key ? "close the keyboard: tapsight button back"
                                              : "close the keyboard: tapsight button enter, or tap outside the field";
  } else if (dialog != screen.entries.end()) {
    hint = fmt::format("answer the {} first: tapsight ui", entry_name(screen, *dialog));
  }
  return fail(Code::covered, fmt::format("{} is covered by {}", found.name(), found.place().cover), hint);
}

Result<Found> scroll_into_view(Session& session, Found found, const Target& target) {
  session.memory().identities.scroll_target = found.entry.uid;
  for (int round = 0; round < k_max_scrolls && (!found.place().is_hittable() || is_barely_visible(found)); ++round) {
    const std::optional<Reveal> reveal = plan_reveal(found.view.screen, found.entry.node);
    if (!reveal) {
      break;
    }
    Scrolled scrolled = TRY(scroll_by(session, std::move(found.view), reveal->scroller, reveal->axis, reveal->distance,
                                      request_for(target, false), false));
    const Entry* same = scrolled.view.screen.entry_with_uid(found.entry.uid);
    View view = same != nullptr ? std::move(scrolled.view) : TRY(session.look({request_for(target, true), 0ms}));
    found = TRY(find_again(session, std::move(view), found.entry, target));
    record_durable_target(session, found.view.screen, target);
  }
  return found;
}

/// Waits until the target stops moving, if the screen is not idle. A recovered element is missing from the tree, so hit
/// tests must find it in the same place twice.
Result<Found> await_stable(Session& session, Found found, const Target& target) {
  const Instant deadline = after(k_stationary_timeout);
  const bool is_hit_test_unconfirmed = found.node().recovered && found.view.probed->may_be_moving;
  int looks_needed = !found.view.unsettled.empty() || is_hit_test_unconfirmed ? 1 : 0;
  if (found.view.has(Pending::Kind::looping)) {
    looks_needed = 2;  // A looping animation pauses for a moment when it reverses.
  }
  for (int stable_looks = 0; stable_looks < looks_needed;) {
    if (passed(deadline)) {
      return fail(Code::moving, fmt::format("{} keeps moving", found.name()),
                  "try again once it rests, or touch a point: tapsight ui --frames");
    }
    const Point before = found.node().frame.centre();
    TRY(session.pause(k_aim_poll_interval));
    found = TRY(find_again(session, TRY(session.look({request_for(target, !found.place().is_hittable()), 0ms})),
                           found.entry, target));
    // A pulse or a wobble is harmless, but steady movement is not. The tolerance grows with the target's size.
    const double max_drift = std::clamp(found.node().frame.short_side() / 40, 0.5, 1.5);
    stable_looks = (found.node().frame.centre() - before).length() > max_drift ? 0 : stable_looks + 1;
  }
  return found;
}

Result<Found> aim_at_point(Session& session, Matches matches, const Target& target) {
  const Screen& screen = matches.view.screen;
  const Point point = target.point.in_units(screen.tree);
  const auto same_label = [&](const Entry& entry) { return screen.visible(entry) && entry.label == target.spelling; };
  if (target.may_be_label && std::ranges::any_of(screen.entries, same_label)) {
    if (!screen.tree.screen.contains(point)) {
      return expect_one_match(session, std::move(matches), target);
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
  if (found.node().disabled && !options.may_be_disabled) {
    return fail(Code::disabled, fmt::format("{} is disabled", found.name()), "do what enables it, then try again");
  }
  return {};
}

/// Waits for the match to stop moving, scrolls it into view, and checks that it is enabled and not covered.
Result<Found> make_actionable(Session& session, Found found, const Target& target, const AimOptions& options) {
  found = TRY(await_stable(session, std::move(found), target));
  if (!found.place().is_hittable() || is_barely_visible(found)) {
    found = TRY(await_stable(session, TRY(scroll_into_view(session, std::move(found), target)), target));
  }
  TRY(expect_enabled(found, options));
  return found.place().is_hittable() ? Result<Found>(std::move(found)) : unreachable_error(session, found);
}

/// Checks the proof on the last look. If the lines that differ may be live content, waits to see them change again.
Result<Found> check_proof(Session& session, Found found, const Target& target, const AimOptions& options,
                          Proof& proof) {
  const bool needs_whole_tree = proof.needs_whole_tree(found.view.screen);
  const auto look_again = [&](Millis max_wait) -> Result<Found> {
    View view = TRY(session.look({request_for(target, needs_whole_tree), max_wait}));
    return make_actionable(session, TRY(find_again(session, std::move(view), found.entry, target)), target, options);
  };
  if (needs_whole_tree) {
    found = TRY(look_again(0ms));
  }
  // Each look counts as at least one poll interval, because a test device may run on a virtual clock.
  const Instant start = Clock::now();
  Millis limit = 0ms;
  size_t differences = 0;
  for (int looks = 0;; ++looks) {
    proof.follow(found);
    const Proof::Verdict verdict = proof.check(found.view.screen, true);
    if (verdict == Proof::Verdict::holds) {
      proof.accept(session.edit_record());
      session.effects().aimed_at.insert(found.entry.uid);
      return found;
    }
    const Millis watched = std::max(k_aim_poll_interval * looks, std::chrono::ceil<Millis>(Clock::now() - start));
    if (differences != proof.changed_position_count() || looks == 0) {
      differences = proof.changed_position_count();
      limit = std::min(watched + proof.watch_time(), k_max_watch_time);
    }
    if (verdict == Proof::Verdict::fails || watched >= limit) {
      return proof.refuse(session.edit_record(), found.view.screen);
    }
    TRY(session.pause(k_aim_poll_interval));
    found = TRY(look_again(k_aim_timeout));
  }
}

/// Of several matches, keeps one if the verb can use only that, as `fill` can use a field and not a link of its name.
/// A disabled or read-only match may be the one that was meant, so it leaves the target ambiguous.
void keep_only_usable(Matches& matches, const AimOptions& options) {
  std::vector<Entry> usable;
  std::ranges::copy_if(matches.entries, std::back_inserter(usable), [&](const Entry& entry) {
    const Result<Entry> control = options.refine(matches.view.screen, entry);
    return control || control.error().code != Code::no_focus || entry.role == Role::select;
  });
  if (usable.size() == 1) {
    matches.entries = std::move(usable);
  }
}

/// Makes one attempt to aim, and creates `proof` unless the caller has supplied one.
Result<Found> aim_once(Session& session, const Target& target, const AimOptions& options, std::optional<Proof>& proof,
                       Proof::Waiting waiting = Proof::Waiting::no) {
  Matches matches = TRY(find_matches(session, target, k_aim_timeout));
  if (target.kind == Target::Kind::point && !options.refine) {
    return aim_at_point(session, std::move(matches), target);
  }
  if (options.refine && matches.entries.size() > 1) {
    keep_only_usable(matches, options);
  }
  Found found = TRY(expect_one_match(session, std::move(matches), target));
  if (!proof && !options.may_be_disabled) {
    proof.emplace(session, target, found, waiting);
  }
  if (options.refine) {
    found.entry = TRY(options.refine(found.view.screen, found.entry));
  }
  TRY(expect_enabled(found, options));
  // Do not scroll to a target that would be refused anyway.
  if (proof && !found.place().is_hittable() && plan_reveal(found.view.screen, found.entry.node) &&
      proof->check(found.view.screen, false) == Proof::Verdict::fails) {
    return proof->refuse(session.edit_record(), found.view.screen);
  }
  found = TRY(make_actionable(session, std::move(found), target, options));
  return proof ? check_proof(session, std::move(found), target, options, *proof) : found;
}

/// A refusal names every change at once, so that the same command then works.
void add_changed_widgets(Session& session, Error& refusal) {
  if (session.record().filled.empty()) {
    return;
  }
  if (const Result<View> view = session.look({.max_wait = 0ms})) {
    if (const Result<> widgets = refuse_changed_widgets(session, view->screen); !widgets) {
      refusal.message = fmt::format("{}; {}", widgets.error().message, refusal.message);
    }
  }
}

}  // namespace

Result<Found> aim(Session& session, const Target& target, const AimOptions& options) {
  const Instant deadline = session.deadline_for(options.wait);
  Proof::Waiting waiting = options.wait > 0ms ? Proof::Waiting::allowed : Proof::Waiting::no;
  if (session.has_waited()) {
    waiting = Proof::Waiting::done;
  }
  for (;; waiting = Proof::Waiting::done) {
    std::optional<Proof> proof;
    Result<Found> found = aim_once(session, target, options, proof, waiting);
    if (found && proof) {
      TRY(refuse_unrecorded_dialog(session, *found));
      TRY(refuse_changed_widgets(session, found->view.screen));
      TRY(refuse_changed_opener(session, *found));
      notify_unprinted_prompt(session, *found);
    }
    if (!found && proof && proof->has_refused()) {
      add_changed_widgets(session, found.error());
    }
    if (found || passed(deadline) || !is_nonfatal(found.error().code) || (proof && proof->has_refused())) {
      return found;
    }
    TRY(session.pause_or_yield(k_aim_poll_interval));
  }
}

Result<Found> aim_at_entry(Session& session, const Screen& screen, Entry entry) {
  session.memory().identities.assign_ref(screen, entry);
  std::optional<Proof> proof(std::in_place, session, screen, entry);
  const Target target{.kind = Target::Kind::ref, .spelling = entry_name(screen, entry), .number = entry.ref};
  return aim_once(session, target, {}, proof);
}

Result<> tap_entry(Session& session, const Screen& screen, const Entry& entry, bool is_named) {
  const Found found = TRY(aim_at_entry(session, screen, entry));
  if (!is_named) {
    std::vector<CommandEffects::Tapped>& tapped = session.effects().tapped;
    if (!tapped.empty() && tapped.back().name == found.name()) {
      ++tapped.back().count;
    } else {
      tapped.push_back({found.name(), found.node().frame});
    }
  }
  return session.touch(press_path({found.entry.tap}));
}

Result<Point> visible_tap_point(Session& session, const Target& target) {
  Matches matches = TRY(find_matches(session, target, 0ms));
  if (target.kind == Target::Kind::point) {
    return TRY(aim_at_point(session, std::move(matches), target)).entry.tap;
  }
  const Found found = TRY(expect_one_match(session, std::move(matches), target));
  if (found.place().visibility == Visibility::offscreen) {
    return fail(Code::covered, fmt::format("{} is out of view", found.name()),
                "scroll until both ends are in view, or move in steps with touch");
  }
  if (Proof proof(session, target, found); proof.check(found.view.screen, true) != Proof::Verdict::holds) {
    return proof.refuse(session.edit_record(), found.view.screen);
  }
  return found.entry.tap;  // A covered target is accepted, since the dragged element may be over it.
}

Result<GestureArea> find_gesture_area(Session& session, const std::optional<Target>& target, Millis wait) {
  if (!target) {
    View view = TRY(session.look({.max_wait = k_aim_timeout}));
    const Rect area = view.screen.tree.screen;
    return GestureArea{std::move(view), area, area.centre()};
  }
  Found found = TRY(aim(session, *target, {.wait = wait}));
  const bool at_point = target->kind == Target::Kind::point && found.entry.uid == 0;
  const Rect area = at_point ? Rect{found.entry.tap.x, found.entry.tap.y, 0, 0} : found.place().visible;
  return GestureArea{std::move(found.view), area, area.centre()};
}

}  // namespace tapsight
