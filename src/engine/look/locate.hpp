#pragma once

#include <functional>

#include "engine/session.hpp"
#include "screen/query/target.hpp"

namespace tapsight {

/// What a target names on the live screen.
struct Matches {
  View view;
  std::vector<Entry> entries;  ///< All visible, or none. A text that repeats a matching control's name is dropped.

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

/// The read request that is needed to match this target.
ReadRequest request_for(const Target& target, bool whole);

/// Whether a target names one particular element that was shown (a ref, a row or a name), as opposed to a selector.
bool is_by_identity(const Session& session, const Target& target);

/// What the target names in a view. A row's number means what it did when the caller was last shown it.
std::vector<Entry> match_in(const Session& session, const Screen& screen, const Target& target);

/// Notes what a ref, a row or a name stands for, so that the history can spell it in a way that works in another run.
void note_target(Session& session, const Screen& screen, const Target& target);

/// Searches the viewport and, with `further`, the offscreen content too if nothing visible matches.
Result<Matches> find_matches(Session& session, const Target& target, Millis max_wait, bool further = true);

/// The only match, or an error that says why there is none or lists the candidates.
Result<Found> only_match(Session& session, Matches matches, const Target& target);

/// The entry itself if it `passes`; else the passing entry inside it or just after it, as a field follows its caption.
/// For a wheel's row, the wheel.
std::optional<Entry> related_control(const Screen& screen, const Entry& entry,
                                     const std::function<bool(const Entry&)>& passes);

/// The control that directly follows a text, beside it or below it. Null if the text could belong to another.
const Entry* control_after_caption(const Screen& screen, const Entry& caption);

/// Finds a widget in a later view, if it is still visible and not covered. Setting its value may change everything that
/// identifies it, except its handle and its position.
std::optional<Found> follow_widget(View view, const Found& widget);

/// Gives entries refs and records them as shown. Returns their lines, each with the text before it, for a message.
std::string show_candidates(Session& session, const Screen& screen, std::vector<Entry> entries);

}  // namespace tapsight
