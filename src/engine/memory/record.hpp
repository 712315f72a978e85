#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/memory/secrets.hpp"
#include "screen/identity/context.hpp"
#include "screen/render/diff.hpp"

namespace tapsight {

/// One element as a caller knows it.
struct KnownLine {
  Line line;
  bool is_control = false;
  ByPart<std::vector<uint64_t>> context;  ///< The uids of the lines that were printed with it.
  Placement placement;

  bool in_view = true;    ///< It is on the screen, as far as the caller knows.
  bool current = true;    ///< The caller has pressed nothing since it left the view.
  bool removed = false;   ///< The caller's own step took it away.
  bool unseen = false;    ///< It came by itself, and has never been printed.
  bool alone = false;     ///< It was printed without its row or dialog, so it may be taken for a namesake.
  bool outdated = false;  ///< It changed by itself, so the caller's later steps do not explain how it reads.
  bool renamed = false;   ///< The caller's own step gave it or its row another name, which has not been printed.
  bool earlier = false;   ///< It is from before the last `open`.
  bool refused = false;   ///< A touch was refused, and the caller has been shown nothing since.
  std::map<uint64_t, int> self_changes;  ///< How often each spot of its context has changed with no input.
};

/// The screen that a difference is taken from.
struct Baseline {
  Shown shown;
  Json values;
};

/// The lines that a command saw before it pressed anything.
struct LinesBefore {
  std::map<uint64_t, Line> lines;
  std::set<uint64_t> first_view;  ///< Those that were in view at its first look.

  void add(const Screen& screen);
};

/// What a command did that printed nothing.
struct QuietStep {
  const LinesBefore* before = nullptr;  ///< Null if it did not look first.
  bool pressed = false;                 ///< False if it only dragged, so what left the view is still there.
  std::set<uint64_t> aimed_at;
  bool sets_value = false;  ///< It is a `fill` or a `select`.
};

/// The control in a row that a caller pressed last. A menu that it has opened acts on that row.
struct PressedRow {
  Rect frame;
  std::string label;
  std::string row_name;
};

/// All that one caller knows of the screen: the lines that were printed to it, with the changes that its own quiet
/// steps made. `Proof` compares the screen with it.
struct Record {
  std::optional<Baseline> baseline;
  std::map<uint64_t, KnownLine> lines;     ///< By uid.
  std::map<uint64_t, std::string> filled;  ///< By uid, what its latest run of quiet fills has put in fields.
  std::set<uint64_t> quiet_targets;        ///< The uids that its quiet steps have named since the last printed screen.
  std::optional<PressedRow> pressed_row;
  bool has_quiet_steps = false;  ///< It has sent input whose result has not been printed.
  uint64_t last_use = 0;         ///< As a count of reads.

  /// Null if the line was never printed.
  const KnownLine* find(uint64_t uid) const;

  /// For an outline or a difference. `printed` leaves out what a budget dropped.
  void add_screen(const Screen& screen, const std::vector<const Entry*>& printed, bool after_press);

  /// For an answer that has the entry's own line, but not those around it.
  void add_line(const Screen& screen, const Entry& entry, const Contexts& contexts);

  /// For an answer that has the entry and all of its context, as a refusal has.
  void add_with_context(const Screen& screen, const Entry& entry);

  /// Subtracts the changes that a step made. Changes from before the step stay unknown to the caller.
  void follow(const QuietStep& step, const Screen& after, const Secrets& secrets);

  /// After `open`, when no label means what it did.
  void leave_screen();
};

/// An element and its context as they read now.
KnownLine know(const Screen& screen, const Entry& entry, const Context& context);

/// A record that was saved has its secrets masked, so lines are compared in that form.
Line redacted(Line line, const Secrets& secrets);

}  // namespace tapsight
