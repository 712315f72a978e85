#pragma once

#include "inspect/saved_screen.hpp"

namespace tapsight {

/// The parts of a screen that have been seen to change with no input.
struct LiveParts {
  std::vector<Rect> areas;         ///< Lines here are not compared, except for a control in every row, such as Delete.
  std::vector<std::string> moved;  ///< The texts of the lines whose position is not compared.

  /// Adds whatever differs between two reads of the same screen.
  void add(const SavedScreen& first, const SavedScreen& second);
};

/// A line for each difference: `-` removed, `+` added, `~` changed or moved, and `!` a new fault or error.
std::vector<std::string> screen_changes(SavedScreen before, SavedScreen current, const LiveParts& live);

}  // namespace tapsight
