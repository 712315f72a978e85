#include "engine/look/locate.hpp"

#include "base/text.hpp"
#include "screen/layout/captions.hpp"
#include "screen/query/dates.hpp"
#include "screen/query/durable.hpp"
#include "screen/query/match.hpp"
#include "screen/query/suggestions.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_candidates = 10;

/// The element that a snapshot gave this name to; null if the target is not such a name.
const Named* named_by(const Session& session, const Target& target) {
  return target.kind == Target::Kind::name || target.may_be_name ? session.memory().names.find(target.text) : nullptr;
}

/// A bare word that is both a snapshot name and another element's exact label matches both elements.
std::vector<Entry> match_name(const Screen& screen, const Named& named, const Target& target) {
  const Entry* one = named.uid == 0 ? nullptr : screen.entry_with_uid(named.uid);
  std::vector<Entry> entries = one != nullptr   ? std::vector{*one}
                               : named.uid == 0 ? containers_with_key(screen, named.container)
                                                : std::vector<Entry>();
  for (const Entry& entry : screen.entries) {
    if (target.may_be_name && !entries.empty() && entry.label == target.text && is_control(entry.role) &&
        screen.visible(entry) && entry.node != entries[0].node) {
      entries.push_back(entry);
    }
  }
  std::erase_if(entries, [&](const Entry& entry) { return !passes_filters(screen, entry, target); });
  return entries;
}

/// Once a snapshot has been taken, elements that appeared after it can be targeted by name without taking another.
bool may_be_new_name(const Session& session, const Target& target) {
  const size_t gap = target.text.rfind('_');
  return (target.kind == Target::Kind::name || target.may_be_name) && !session.memory().names.given.empty() &&
         named_by(session, target) == nullptr && gap != std::string::npos && !parse_number(target.text.substr(gap + 1));
}

/// The element that a ref or a row stood for, if it has been seen.
const Known* find_known(const Session& session, const Target& target) {
  const Identities& identities = session.memory().identities;
  if (target.kind == Target::Kind::ref) {
    return identities.with_ref(target.number);
  }
  if (target.kind == Target::Kind::row && session.baseline() != nullptr) {
    for (const ShownLine& line : session.baseline()->shown.lines) {
      if (line.row == target.number && line.list == target.list) {
        return identities.with_uid(line.uid);
      }
    }
  }
  return nullptr;
}

Failure stale_ref_error(Session& session, Screen& screen, const Known& known, const Target& target) {
  const Fingerprint print = known.print;
  const std::string anchor = known.anchor;
  std::string message = fmt::format("{} is no longer on screen", known.name.empty() ? target.name() : known.name);
  std::string hint = "see what is there: tapsight ui";
  const Node* scroller = screen.main_scroller < 0 ? nullptr : &screen.tree.nodes[screen.main_scroller];
  const double scrolled =
      print.offset && scroller != nullptr && scroller->position ? scroller->position->offset.y - print.offset->y : 0;
  const bool same_page = print.page == page_hash(screen.tree);
  if (same_page && !anchor.empty() && print.twins == 1 && known.owner != 0 && print.whole_row && scroller != nullptr &&
      (!print.offset || std::abs(scrolled) >= 1)) {
    hint = fmt::format("tapsight scroll {} --until {}", scrolled < 0 ? "down" : "up", shell_word(escape(anchor)));
  } else if (const Entry* there = entry_at_point(screen, print.frame.centre())) {
    Entry now = *there;
    if (now.takes_ref() && now.ref == 0) {
      session.record_shown(screen, {&now, 1});
    }
    message += fmt::format(" (in its place is {}{})", entry_name(screen, now),
                           now.takes_ref() ? Contexts(screen).describe(now) : "");
  }
  return fail(Code::stale_ref, message, hint);
}

Failure no_match_error(Session& session, Screen& screen, const Target& target) {
  using Kind = Target::Kind;
  if (const Named* named = named_by(session, target)) {
    if (screen.entry_with_uid(named->uid) != nullptr && named->uid != 0) {
      return fail(Code::not_found, escape(target.text) + " does not pass the filters", "leave them out");
    }
    return fail(Code::stale_ref, fmt::format("what a snapshot named {} is no longer on screen", escape(target.text)),
                match_target(screen, target).empty()
                    ? "take another: tapsight snapshot"
                    : "take another snapshot; for the label, write text=" + escape(target.text));
  }
  if (target.kind == Kind::name) {
    return fail(Code::not_found, fmt::format("no snapshot of this device has the ref {}", escape(target.text)),
                "tapsight snapshot, then tapsight snapshot refs");
  }
  if (const Known* known = find_known(session, target)) {
    return stale_ref_error(session, screen, *known, target);
  }
  if (target.kind == Kind::ref) {
    const bool given = target.number > 0 && target.number < session.memory().identities.next_ref;
    return fail(
        given ? Code::stale_ref : Code::not_found,
        fmt::format("@{} {}", target.number, given ? "is from a screen that has gone" : "is not a ref on this device"),
        "get the current refs: tapsight ui");
  }
  if (target.kind == Kind::row) {
    return fail(Code::not_found, fmt::format("the last outline had no row {}", target.name()),
                "rows count from the first one in view: tapsight ui");
  }
  if (!target.beside.empty() && match_target(screen, target.beside[0]).empty()) {
    return no_match_error(session, screen, target.beside[0]);
  }
  const bool by_text = target.kind == Kind::label || target.kind == Kind::id || target.kind == Kind::icon;
  std::vector<Entry> similar = by_text ? nearest_entries(screen, target.text) : std::vector<Entry>();
  const bool number = target.kind == Kind::label && target.text.find_first_not_of("0123456789") == std::string::npos;
  return fail(Code::not_found, fmt::format("nothing on screen matches {}", target.name()),
              number            ? fmt::format("a bare number is a label; the ref is @{}", target.text)
              : similar.empty() ? "see what is there: tapsight ui"
                                : "a label must match in full. These come close:" +
                                      show_candidates(session, screen, std::move(similar)));
}

/// Records a durable target for the history. An element that has gone can only be named by the label that it had.
void record_target(Session& session, const Screen& screen, const Target& target, const std::vector<Entry>& entries) {
  const auto [place, is_new] = session.facts().targets.try_emplace(target.spelling);
  StepFacts::Meaning& meaning = place->second;
  if (entries.size() == 1) {
    const Entry& entry = entries[0];
    if (is_new || meaning.label != entry.label || meaning.durable.empty()) {
      meaning = {entry.label, durable_target(screen, entry)};
    }
    meaning.point =
        screen.visible(entry) ? fmt::format("{},{}", rounded(entry.tap.x), rounded(entry.tap.y)) : meaning.point;
  } else if (const Known* known = find_known(session, target); is_new && known != nullptr && !known->anchor.empty()) {
    meaning.durable = match_target(screen, {.text = known->anchor}).empty() ? label_target(known->anchor) : "";
  }
}

}  // namespace

ReadRequest request_for(const Target& target, bool whole) {
  const auto text_if = [&](Target::Kind kind) { return target.kind == kind ? target.text : ""; };
  return {.whole = whole,
          .css = text_if(Target::Kind::css),
          .id = target.beside.empty() || target.kind == Target::Kind::id ? text_if(Target::Kind::id)
                                                                         : target.beside[0].text,
          .xpath = text_if(Target::Kind::xpath),
          .css_is_guess = target.may_be_label};
}

bool is_by_identity(const Session& session, const Target& target) {
  return target.kind == Target::Kind::ref || target.kind == Target::Kind::row || named_by(session, target) != nullptr;
}

std::vector<Entry> match_in(const Session& session, const Screen& screen, const Target& target) {
  using Kind = Target::Kind;
  if (const Named* named = named_by(session, target)) {
    return match_name(screen, *named, target);
  }
  const Entry* one = nullptr;
  if (target.kind == Kind::row && session.baseline() == nullptr) {
    const auto row = std::ranges::find_if(
        screen.entries, [&](const Entry& entry) { return entry.row == target.number && entry.list == target.list; });
    one = row == screen.entries.end() ? nullptr : &*row;
  } else if (target.kind == Kind::ref || target.kind == Kind::row) {
    const Known* known = find_known(session, target);
    one = known == nullptr ? nullptr : screen.entry_with_uid(known->uid);
  } else if (std::vector<Entry> entries = match_target(screen, target);
             !entries.empty() || target.kind != Kind::point) {
    prefer_controls(screen, entries);
    return entries;
  } else {
    one = entry_at_point(screen, target.point.in_units(screen.tree));
  }
  return one == nullptr ? std::vector<Entry>() : std::vector{*one};
}

void note_target(Session& session, const Screen& screen, const Target& target) {
  if (is_by_identity(session, target)) {
    record_target(session, screen, target, match_in(session, screen, target));
  }
}

Result<Matches> find_matches(Session& session, const Target& target, Millis max_wait, bool further) {
  ReadRequest in_view = request_for(target, false);
  in_view.await_pending_draw = true;
  Matches matches{TRY(session.look({.request = in_view, .max_wait = max_wait, .checks_target = true}))};
  matches.entries = match_in(session, matches.view.screen, target);
  // That look may have taken the screen to be idle, and its recovered elements to be unchanged, from the look before.
  if (max_wait > 0ms && matches.view.probed && !matches.entries.empty() &&
      !TRY(session.confirm(matches.view, matches.entries[0]))) {
    matches.view = TRY(session.look({.request = in_view, .max_wait = max_wait, .doubts_all = true}));
    matches.entries = match_in(session, matches.view.screen, target);
  }
  note_target(session, matches.view.screen, target);
  const bool by_identity = target.kind == Target::Kind::ref || target.kind == Target::Kind::row;
  const bool decided =
      matches.in_sight() || (by_identity && (!matches.entries.empty() || find_known(session, target) == nullptr));
  if (further && !decided && target.kind != Target::Kind::point) {
    ReadRequest request = request_for(target, true);
    request.locators = may_be_new_name(session, target);
    View wider = TRY(session.look({request, 0ms}));
    if (request.locators && match_target(wider.screen, target).empty()) {
      session.memory().names.assign(session.memory().secrets.masked_copy(wider.screen).value_or(wider.screen),
                                    session.memory().identities, false);
    }
    matches.view.screen = std::move(wider.screen);
    matches.view.probed = wider.probed;
    note_target(session, matches.view.screen, target);
    matches.entries = match_in(session, matches.view.screen, target);
  }
  return matches;
}

Result<Found> only_match(Session& session, Matches matches, const Target& target) {
  Screen& screen = matches.view.screen;
  if (matches.entries.empty()) {
    return no_match_error(session, screen, target);
  }
  if (const size_t count = matches.entries.size(); count > 1) {
    return fail(Code::ambiguous, fmt::format("{} matches {} elements", target.name(), count),
                "name one by its ref:" + show_candidates(session, screen, std::move(matches.entries)));
  }
  Entry entry = matches.entries[0];
  return Found{std::move(matches.view), std::move(entry)};
}

std::optional<Entry> related_control(const Screen& screen, const Entry& entry,
                                     const std::function<bool(const Entry&)>& passes) {
  if (passes(entry)) {
    return entry;
  }
  if (const Entry* around = screen.entry_of(entry.parent);
      around != nullptr && screen.node(*around).wheel && passes(*around)) {
    return *around;
  }
  std::vector<Entry> inside;
  std::ranges::copy_if(screen.entries, std::back_inserter(inside),
                       [&](const Entry& other) { return screen.tree.holds(entry.node, other.node) && passes(other); });
  if (!inside.empty()) {
    return inside.size() == 1 ? std::optional(inside[0]) : std::nullopt;
  }
  const Entry* next = control_after_caption(screen, entry);
  const bool is_named_otherwise = next != nullptr && !next->label.empty() && next->label != entry.label;
  const auto mentions_search = [](const std::string& text) { return fold(text).find("search") != std::string::npos; };
  const bool is_search_box = next != nullptr && next->role == Role::text_field &&
                             mentions_search(screen.node(*next).hint) &&
                             screen.node(*next).expanded == Tristate::none && !mentions_search(entry.label);
  return next != nullptr && !is_named_otherwise && !is_search_box && passes(*next) ? std::optional(*next)
                                                                                   : std::nullopt;
}

const Entry* control_after_caption(const Screen& screen, const Entry& caption) {
  constexpr double k_max_gap = 40;
  const auto own = std::ranges::find(screen.entries, caption.node, &Entry::node);
  if (is_control(caption.role) || own == screen.entries.end() || own + 1 == screen.entries.end() ||
      !is_control((own + 1)->role) || screen.node(*(own + 1)).after_divider || is_date_or_time(caption.label)) {
    return nullptr;
  }
  const Rect& words = screen.node(caption).frame;
  const auto frame_of = [&](const Entry& control) {
    return control.role == Role::slider ? track_of(screen.tree, control.node) : screen.node(control).frame;
  };
  const auto is_level = [&](const Rect& frame) { return frame.y < words.bottom() - 1 && frame.bottom() > words.y + 1; };
  const Rect next = frame_of(*(own + 1));
  const bool is_below = next.y >= words.bottom() - 2 && next.y - words.bottom() < k_max_gap &&
                        next.x < words.right() + k_max_gap && next.right() > words.x - k_max_gap;
  // A text that shares its line with a nameless control before it may be that control's caption.
  const bool trails_another = own != screen.entries.begin() && is_control((own - 1)->role) &&
                              is_level(frame_of(*(own - 1))) && ((own - 1)->label.empty() || is_below);
  return (is_level(next) || is_below) && !trails_another && !may_caption_previous(screen, own - screen.entries.begin())
             ? &*(own + 1)
             : nullptr;
}

std::optional<Found> follow_widget(View view, const Found& widget) {
  const Screen& screen = view.screen;
  const auto same = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    const Node& node = screen.node(entry);
    return entry.uid == widget.entry.uid ||
           (entry.role == widget.entry.role && entry.label == widget.entry.label &&
            node.handle == widget.node().handle &&
            track_of(screen.tree, entry.node) == track_of(widget.view.screen.tree, widget.entry.node));
  });
  if (same == screen.entries.end() || !screen.place(*same).is_clear()) {
    return std::nullopt;
  }
  Entry entry = *same;
  return Found{std::move(view), std::move(entry)};
}

std::string show_candidates(Session& session, const Screen& screen, std::vector<Entry> entries) {
  std::string lines;
  const size_t left_out = entries.size() - std::min(entries.size(), k_most_candidates);
  entries.resize(entries.size() - left_out);
  const std::vector<std::string> contexts = distinguishing_contexts(screen, entries);
  session.record_shown(screen, entries);
  for (size_t i = 0; i < entries.size(); ++i) {
    lines += "\n  " + entry_line(screen, entries[i], {.frames = entries[i].ref == 0}) + contexts[i];
  }
  return left_out > 0 ? fmt::format("{}\n  and {} more", lines, left_out) : lines;
}

}  // namespace tapsight
