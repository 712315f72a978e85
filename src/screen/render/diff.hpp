#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// One entry that was shown to a caller.
struct ShownLine {
  uint64_t uid = 0;
  std::string name;  ///< As `entry_name` gives it.
  std::string body;  ///< As `entry_body` gives it.
  int list = 0;
  int row = 0;
  bool ticking = false;
  Point centre;
  bool is_control = false;
};

/// One line of an outline, which may have several entries.
struct ShownPrintedLine {
  uint64_t uid = 0;  ///< Of its first entry.
  std::string name;  ///< A short form that distinguishes the line from the others.
  std::string text;  ///< Uncut, and without row numbers and positions.
  std::vector<int> refs;
  Band band = Band::content;
  bool ticking = false;
  bool disabled = false;
};

/// What a caller was last shown. The next difference compares the screen with this.
struct Shown {
  std::string header;
  std::string more;                             ///< As `more_text` gives it for the main scroller.
  std::vector<ShownLine> lines;                 ///< One for each visible entry.
  std::vector<ShownPrintedLine> printed_lines;  ///< One for each line of the outline.
  uint64_t scroller = 0;  ///< The main scroller's handle and offset, where the platform gives them.
  Point offset;
};

/// The screen's entries must have their uids and refs.
Shown make_shown(const Screen& screen);

struct Difference {
  bool changed = false;
  std::string text;       ///< `+`, `-` and `~` lines; the whole outline if that is shorter; or "no change".
  std::string live_text;  ///< If not `changed`: the lines of clocks and counters whose digits differ.
};

Difference describe_change(const Shown& before, const Screen& now);

std::string no_change_text(const std::string& live_text);

/// The labels that appeared in `between` and are gone in `now`, with nothing new in their place.
std::vector<std::string> transient_texts(const Shown& before, const Screen& between, const Screen& now);

/// For screens with the same text: the lines that have moved, such as a slider's knob after a drag.
Difference describe_motion(const Shown& before, const Screen& now);

}  // namespace tapsight
