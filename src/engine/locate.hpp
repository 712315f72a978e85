#pragma once

#include <functional>

#include "engine/session.hpp"
#include "screen/target.hpp"

namespace tapsight {

/// What a target names on the live screen.
struct Matches {
  View view;
  std::vector<Entry> entries;  ///< All in sight, or all out of it. A control has pushed out texts that repeat its name.

  bool in_sight() const { return !entries.empty() && view.screen.visible(entries[0]); }
};

/// One element of a view.
struct Found {
  View view;
  Entry entry;

  const Node& node() const { return view.screen.node(entry); }
  const Place& place() const { return view.screen.place(entry); }
  std::string name() const { return entry_name(view.screen, entry); }
};

/// The request that lets a read answer for this target.
ReadRequest request_for(const Target& target, bool whole);

/// Whether a target stands for one element that was shown, not for whatever fits it now.
bool is_by_identity(Session& session, const Target& target);

/// What the target names in a view. A row's number means what it did when the caller was last shown it.
std::vector<Entry> match_in(Session& session, const Screen& screen, const Target& target);

/// Looks in view, and with `further` beyond it if nothing is there.
Result<Matches> find_matches(Session& session, const Target& target, Millis patience, bool further = true);

/// The only match, or the refusal that says why there is none, or lists the candidates.
Result<Found> only_match(Session& session, Matches matches, const Target& target);

/// The entry itself if it passes; else the one inside it or just after it that does, as a field follows its caption.
/// A row stands for its wheel.
std::optional<Entry> related_control(const Screen& screen, const Entry& entry,
                                     const std::function<bool(const Entry&)>& passes);

/// A widget in a later view, if a touch can still reach it. Setting one may change all that it is known by, except its
/// object and its place.
std::optional<Found> follow_widget(View view, const Found& widget);

/// Entries as indented lines, each with a ref and the text before it, for a message.
std::string candidate_lines(Session& session, const Screen& screen, std::vector<Entry> entries);

}  // namespace tapsight
