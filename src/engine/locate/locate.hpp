#pragma once

#include "engine/session.hpp"
#include "screen/query/target.hpp"

namespace tapsight {

/// What a target names on the live screen.
struct Matches {
  View view;
  std::vector<Entry> entries;  ///< Either all are visible or none is. A control is preferred to a text.

  bool is_visible() const { return !entries.empty() && view.screen.visible(entries[0]); }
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
bool is_identity_target(const Session& session, const Target& target);

/// The entries that match the target. A row number refers to the outline that the caller was last shown.
std::vector<Entry> matching_entries(const Session& session, const Screen& screen, const Target& target);

/// The names in view that a page also has out of view. This takes a fraction of the time of reading the whole page.
std::set<std::string> names_repeated_out_of_view(Session& session, const Screen& screen);

/// For the history: records a target that is equal to this ref, row or name, and that works in another run.
void record_durable_target(Session& session, const Screen& screen, const Target& target);

/// Searches the viewport and, with `search_offscreen`, the offscreen content too if nothing visible matches.
Result<Matches> find_matches(Session& session, const Target& target, Millis max_wait, bool search_offscreen = true);

/// The only match, or an error that says why there is none or lists the candidates.
Result<Found> expect_one_match(Session& session, Matches matches, const Target& target);

/// Gives the entries refs and records them as shown. Returns a line for each, with the text that tells it apart.
std::string show_candidates(Session& session, const Screen& screen, std::vector<Entry> entries);

}  // namespace tapsight
