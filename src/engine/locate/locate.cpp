#include "engine/locate/locate.hpp"

#include "base/text.hpp"
#include "screen/query/durable.hpp"
#include "screen/query/match.hpp"
#include "screen/query/suggestions.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_candidates = 10;

/// The element that a snapshot gave this name to; null if the target is not such a name.
const NamedElement* named_by(const Session& session, const Target& target) {
  return target.kind == Target::Kind::name || target.may_be_named_ref ? session.memory().names.find(target.text)
                                                                      : nullptr;
}

/// A bare word that is both a snapshot name and another element's exact label matches both elements.
std::vector<Entry> match_name(const Screen& screen, const NamedElement& named, const Target& target) {
  std::vector<Entry> entries;
  if (named.uid == 0) {
    entries = containers_with_key(screen, named.container);
  } else if (const Entry* entry = screen.entry_with_uid(named.uid)) {
    entries.push_back(*entry);
  }
  for (const Entry& entry : screen.entries) {
    if (target.may_be_named_ref && !entries.empty() && entry.label == target.text && is_control(entry.role) &&
        screen.visible(entry) && entry.node != entries[0].node) {
      entries.push_back(entry);
    }
  }
  std::erase_if(entries, [&](const Entry& entry) { return !passes_filters(screen, entry, target); });
  return entries;
}

/// Whether the target may be the name that a snapshot would give to an element that appeared after the last snapshot.
bool may_be_new_name(const Session& session, const Target& target) {
  const size_t underscore = target.text.rfind('_');
  return (target.kind == Target::Kind::name || target.may_be_named_ref) && !session.memory().names.given.empty() &&
         named_by(session, target) == nullptr && underscore != std::string::npos &&
         !parse_number(target.text.substr(underscore + 1));
}

/// The element that a ref or a row stood for, if it has been seen.
const KnownElement* find_known(const Session& session, const Target& target) {
  const Identities& identities = session.memory().identities;
  if (target.kind == Target::Kind::ref) {
    return identities.find_by_ref(target.number);
  }
  if (target.kind == Target::Kind::row && session.baseline() != nullptr) {
    for (const ShownLine& line : session.baseline()->shown.lines) {
      if (line.row == target.number && line.list == target.list) {
        return identities.find_by_uid(line.uid);
      }
    }
  }
  return nullptr;
}

Failure stale_ref_error(Session& session, Screen& screen, const KnownElement& known, const Target& target) {
  const Fingerprint fingerprint = known.fingerprint;
  const std::string anchor = known.anchor;
  std::string message = fmt::format("{} is no longer on screen", known.name.empty() ? target.name() : known.name);
  std::string hint = "see what is there: tapsight ui";
  const Node* scroller = screen.main_scroller < 0 ? nullptr : &screen.tree.nodes[screen.main_scroller];
  const double scrolled = fingerprint.offset && scroller != nullptr && scroller->position
                              ? scroller->position->offset.y - fingerprint.offset->y
                              : 0;
  const bool same_page = fingerprint.page == page_hash(screen.tree);
  if (same_page && !anchor.empty() && fingerprint.identical_count == 1 && known.owner != 0 && fingerprint.whole_row &&
      scroller != nullptr && (!fingerprint.offset || std::abs(scrolled) >= 1)) {
    hint = fmt::format("tapsight scroll {} --until {}", scrolled < 0 ? "down" : "up", shell_quote(escape(anchor)));
  } else if (const Entry* there = entry_at_point(screen, fingerprint.frame.centre())) {
    Entry now = *there;
    if (now.takes_ref() && now.ref == 0) {
      session.record_shown(screen, {&now, 1});
    }
    message += fmt::format(" (in its place is {}{})", entry_name(screen, now),
                           now.takes_ref() ? ContextFinder(screen).describe(now) : "");
  }
  return fail(Code::stale_ref, message, hint);
}

Failure no_match_error(Session& session, Screen& screen, const Target& target) {
  using Kind = Target::Kind;
  if (const NamedElement* named = named_by(session, target)) {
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
  if (const KnownElement* known = find_known(session, target)) {
    return stale_ref_error(session, screen, *known, target);
  }
  if (target.kind == Kind::ref) {
    const char* hint = "get the current refs: tapsight ui";
    if (target.number > 0 && target.number < session.memory().identities.next_ref) {
      return fail(Code::stale_ref, fmt::format("@{} is from a screen that has gone", target.number), hint);
    }
    return fail(Code::not_found, fmt::format("@{} is not a ref on this device", target.number), hint);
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
  std::string hint = "see what is there: tapsight ui";
  if (target.kind == Kind::label && target.text.find_first_not_of("0123456789") == std::string::npos) {
    hint = fmt::format("a bare number is a label; the ref is @{}", target.text);
  } else if (!similar.empty()) {
    hint = "a label must match in full. These come close:" + show_candidates(session, screen, std::move(similar));
  }
  return fail(Code::not_found, fmt::format("nothing on screen matches {}", target.name()), hint);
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

bool is_identity_target(const Session& session, const Target& target) {
  return target.kind == Target::Kind::ref || target.kind == Target::Kind::row || named_by(session, target) != nullptr;
}

std::vector<Entry> matching_entries(const Session& session, const Screen& screen, const Target& target) {
  using Kind = Target::Kind;
  if (const NamedElement* named = named_by(session, target)) {
    return match_name(screen, *named, target);
  }
  const Entry* one = nullptr;
  if (target.kind == Kind::row && session.baseline() == nullptr) {
    const auto row = std::ranges::find_if(
        screen.entries, [&](const Entry& entry) { return entry.row == target.number && entry.list == target.list; });
    one = row == screen.entries.end() ? nullptr : &*row;
  } else if (target.kind == Kind::ref || target.kind == Kind::row) {
    const KnownElement* known = find_known(session, target);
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

std::set<std::string> names_repeated_out_of_view(Session& session, const Screen& screen) {
  std::set<std::string> names;
  auto* page = dynamic_cast<PageAccess*>(&session.device());
  const bool scrolls =
      screen.more.any() || std::ranges::any_of(screen.entries, [](const Entry& entry) { return entry.more.any(); });
  if (page != nullptr && screen.tree.conventions.is_web_page && scrolls) {
    const Result<Json> answer =
        page->use_page_tool("namesakes", {}, {{"names", names_in_view(screen)}}, false, session.cancel());
    read_member(answer.value_or(Json()), "names", names);
  }
  return names;
}

void record_durable_target(Session& session, const Screen& screen, const Target& target) {
  if (!is_identity_target(session, target)) {
    return;
  }
  const std::vector<Entry> entries = matching_entries(session, screen, target);
  const auto [slot, is_new] = session.effects().targets.try_emplace(target.spelling);
  CommandEffects::ResolvedTarget& recorded = slot->second;
  if (entries.size() == 1) {
    const Entry& entry = entries[0];
    if (is_new || recorded.label != entry.label || recorded.durable.empty()) {
      // An entry that is out of view comes from a tree that has the whole page.
      const DurableTarget durable = durable_target(
          screen, entry, screen.visible(entry) ? names_repeated_out_of_view(session, screen) : std::set<std::string>());
      recorded = {.label = entry.label, .durable = durable.spelling, .is_repeated = durable.is_repeated};
    }
    if (screen.visible(entry)) {
      recorded.point = fmt::format("{},{}", rounded(entry.tap.x), rounded(entry.tap.y));
    }
  } else if (const KnownElement* known = find_known(session, target);
             is_new && known != nullptr && !known->anchor.empty()) {
    // An element that has gone can only be named by the label that it had.
    recorded.durable = match_target(screen, {.text = known->anchor}).empty() ? label_target(known->anchor) : "";
  }
}

Result<Matches> find_matches(Session& session, const Target& target, Millis max_wait, bool search_offscreen) {
  ReadRequest in_view = request_for(target, false);
  in_view.await_pending_draw = true;
  Matches matches{TRY(session.look({.request = in_view, .max_wait = max_wait, .confirms_target = true}))};
  matches.entries = matching_entries(session, matches.view.screen, target);
  // That look may have used cached results, so a hit test confirms the match.
  if (max_wait > 0ms && matches.view.probed && !matches.entries.empty() &&
      !TRY(session.confirm(matches.view, matches.entries[0]))) {
    matches.view = TRY(session.look({.request = in_view, .max_wait = max_wait, .ignore_cache = true}));
    matches.entries = matching_entries(session, matches.view.screen, target);
  }
  record_durable_target(session, matches.view.screen, target);
  const bool by_identity = target.kind == Target::Kind::ref || target.kind == Target::Kind::row;
  const bool is_conclusive =
      matches.is_visible() || (by_identity && (!matches.entries.empty() || find_known(session, target) == nullptr));
  if (search_offscreen && !is_conclusive && target.kind != Target::Kind::point) {
    ReadRequest request = request_for(target, true);
    request.locators = may_be_new_name(session, target);
    View whole_view = TRY(session.look({request, 0ms}));
    if (request.locators && match_target(whole_view.screen, target).empty()) {
      session.memory().names.assign(session.memory().secrets.masked_copy(whole_view.screen).value_or(whole_view.screen),
                                    session.memory().identities, false);
    }
    matches.view.screen = std::move(whole_view.screen);
    matches.view.probed = whole_view.probed;
    record_durable_target(session, matches.view.screen, target);
    matches.entries = matching_entries(session, matches.view.screen, target);
  }
  return matches;
}

Result<Found> expect_one_match(Session& session, Matches matches, const Target& target) {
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

std::string show_candidates(Session& session, const Screen& screen, std::vector<Entry> entries) {
  std::string lines;
  const size_t left_out = entries.size() - std::min(entries.size(), k_max_candidates);
  entries.resize(entries.size() - left_out);
  const std::vector<std::string> contexts = distinguishing_contexts(screen, entries);
  session.record_shown(screen, entries);
  for (size_t i = 0; i < entries.size(); ++i) {
    lines += "\n  " + entry_line(screen, entries[i], {.frames = entries[i].ref == 0}) + contexts[i];
  }
  return left_out > 0 ? fmt::format("{}\n  and {} more", lines, left_out) : lines;
}

}  // namespace tapsight
