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

  bool in_view = true;    ///< The element is on the screen, as far as the caller knows.
  bool current = true;    ///< The caller has pressed nothing since the element left the view.
  bool removed = false;   ///< One of the caller's steps removed the element.
  bool unseen = false;    ///< The element appeared with no input, and was never printed.
  bool alone = false;     ///< It was printed without its row or dialog, so another of its name could pass for it.
  bool outdated = false;  ///< The element changed with no input, and the change was not printed.
  bool renamed = false;   ///< A step changed the name of the element or of its row, and that was not printed.
  bool earlier = false;   ///< The line is from before the last `open`.
  bool refused = false;   ///< A touch was refused, and the caller has been shown nothing since.
  std::map<uint64_t, int> self_changes;  ///< By `LineChange` key: how often it has changed with no input.
};

/// The screen that a difference is taken from.
struct Baseline {
  Shown shown;
  Json values;
};

/// The lines that a command saw before it pressed anything.
struct LinesBefore {
  std::map<uint64_t, Line> lines;
  std::set<uint64_t> first_view;  ///< The uids that were visible at the command's first look.

  void add(const Screen& screen);
};

/// A command that sent input and printed no screen, such as a step of a batch.
struct QuietStep {
  const LinesBefore* before = nullptr;  ///< Null if the command did not read the screen first.
  bool pressed = false;                 ///< False for a drag, after which lines that left the view still exist.
  std::set<uint64_t> aimed_at;
  bool sets_value = false;  ///< The command is a `fill` or a `select`.
};

/// The control in a row that a caller pressed last. A menu that the control opens acts on that row.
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
  std::map<uint64_t, std::string> filled;  ///< By uid: the values that the latest quiet steps have set.
  std::set<uint64_t> quiet_targets;        ///< The uids that quiet steps have named since a screen was printed.
  std::optional<PressedRow> pressed_row;
  /// The uid of the field that the caller knows to have the focus, or 0. Unset until the result of its input is known.
  std::optional<uint64_t> focus;
  uint64_t tapped_field = 0;  ///< The field whose caret is wherever the caller's last input, a tap on it, has landed.
  bool has_quiet_steps = false;  ///< The caller has sent input whose result was not printed.
  uint64_t last_use = 0;         ///< The read count when the record was last used.

  /// Null if the line was never printed.
  const KnownLine* find(uint64_t uid) const;

  /// Records the lines of an outline or a difference. `printed` leaves out those that did not fit the token budget.
  void add_screen(const Screen& screen, const std::vector<const Entry*>& printed, bool after_press);

  /// Records that the entry's own line was printed, without the lines around it.
  void add_line(const Screen& screen, const Entry& entry, const ContextFinder& contexts);

  /// Records that the entry was printed with all of its context, as it is in a refusal.
  void add_with_context(const Screen& screen, const Entry& entry);

  /// Applies the changes that a quiet step made. Changes from before the step stay unknown to the caller.
  void follow(const QuietStep& step, const Screen& after, const Secrets& secrets);

  /// Forgets `pressed_row` if no menu or dialog is open. One that opens later does not belong to that row.
  void forget_closed_menu(const Screen& screen);

  /// Marks every line as out of date, because `open` has replaced the screen.
  void leave_screen();
};

bool is_in_menu_or_dialog(const Screen& screen, const Entry& entry);

/// An element and its context as they read now.
KnownLine make_known_line(const Screen& screen, const Entry& entry, const Context& context);

/// The line with its secrets masked. Lines are compared in this form, because a saved record has no other.
Line redacted(Line line, const Secrets& secrets);

}  // namespace tapsight
