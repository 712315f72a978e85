#pragma once

#include "inspect/saved_screen.hpp"

namespace tapsight {

/// The parts of a screen that have been seen to change with no input.
struct LiveParts {
  std::vector<Rect> areas;         ///< Nothing in them is compared, but for the controls that every row has.
  std::vector<std::string> moved;  ///< Lines whose place is not compared.

  /// Learns from two looks at one screen.
  void add(const SavedScreen& first, const SavedScreen& second);
};

/// A line for each difference: `-` went, `+` came, `~` changed or moved, and `!` a new fault or error.
std::vector<std::string> screen_changes(SavedScreen before, SavedScreen now, const LiveParts& live);

}  // namespace tapsight
