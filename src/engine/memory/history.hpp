#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "screen/model/tree.hpp"

namespace tapsight {

/// Why a recorded step may not replay as it ran. The numbers are saved, so a new one goes last.
enum class Caveat : uint8_t {
  none,
  given_point,
  point_for_unnamed_target,
  unnamed_target,
  failed,
  too_long,
  repeated_target
};

/// A past command, as a line of a flow.
struct PastStep {
  std::string line;
  Caveat caveat = Caveat::none;
  bool opens = false;             ///< It opened an app or a page, so a flow can start with it.
  std::optional<bool> in_dialog;  ///< Unknown for a step that an older tapsight saved.
  std::string caller;

  bool is_omitted() const { return caveat >= Caveat::unnamed_target && caveat <= Caveat::too_long; }
};

/// The commands that can be replayed as a flow, for `tapsight history`. The app's own log and notices are in the
/// `Journal`, and the viewer's list of all commands is the `Timeline`.
struct History {
  std::deque<PastStep> steps;
};

/// What a command notes as it runs, for use when it ends.
struct CommandEffects {
  /// The element that a ref, a name or a row number turned out to mean.
  struct ResolvedTarget {
    std::string label;
    std::string durable;  ///< A target that works in another run; empty if only its position identifies the element.
    std::string point;
    bool is_repeated = false;  ///< `durable` also matches something that was out of view.
  };
  std::map<std::string, ResolvedTarget> targets;  ///< By the target as the caller wrote it.
  std::set<uint64_t> aimed_at;                    ///< The uids of the elements that passed their `Proof`.
  uint64_t proven_focus = 0;  ///< The field that took a key, on a screen that shows no focus. A touch resets it.
  bool typed_secret = false;
  bool in_dialog = false;       ///< The input went to a dialog.
  bool avoids_dialogs = false;  ///< The input must not go to a dialog. It is set before the command runs.

  enum class Effect : uint8_t { other, focused, toggled, set };
  Effect effect = Effect::other;          ///< What the command did to `widget`.
  uint64_t widget = 0;                    ///< The uid of the field, checkbox or other widget that was touched.
  Tristate was_checked = Tristate::none;  ///< The widget's state before a tap toggled it.
  bool has_checked_widgets = false;

  /// A control that the command tapped although the user did not name it.
  struct Tapped {
    std::string name;
    Rect frame;
    int count = 1;
  };
  std::vector<Tapped> tapped;

  /// If set, the history records this command, with no options, in place of the one that ran.
  std::string recorded_as;
  /// If set, the history records these words in place of the command's own.
  std::vector<std::string> recorded_words;
};

}  // namespace tapsight
