#pragma once

#include "inspect/saved/saved_screen.hpp"

namespace tapsight {

/// How much a comparison saw, and what it left out.
struct Coverage {
  size_t screens = 0;
  size_t lines = 0;
  size_t parts = 0;  ///< Placeholders, and the frames of lines that move by themselves.
  size_t rows = 0;   ///< The lines of feeds.
  size_t feeds = 0;  ///< For screens that are being saved, how many have a feed.
  size_t ignored = 0;
  size_t pictures = 0;
  size_t screens_with_more = 0;
  size_t layouts = 0;  ///< The screens whose layout a leftover toast kept from being compared.

  Coverage& operator+=(const Coverage& other);

  /// Such as `80 lines of 3 screens; left out: 2 changing parts`.
  std::string text() const;
};

void to_json(Json& json, const Coverage& coverage);

struct LineChanges {
  std::vector<std::string> changes;     ///< A line for each: `-` removed, `+` added, and `~` changed or moved.
  std::vector<std::string> unexpected;  ///< The texts of the current lines that nothing saved matches.
  Coverage coverage;
};

struct CompareOptions {
  bool layout = true;
  bool reversed = false;  ///< The screen with the patterns is the current one.
};

/// Compares the lines and the colours of a screen with the patterns that were saved for it.
LineChanges compare_lines(const SavedScreen& saved, const SavedScreen& current, const CompareOptions& options = {});

/// A `!` line for each fault that the saved screen does not have.
std::vector<std::string> new_faults(const SavedScreen& saved, const SavedScreen& current);

/// Takes out the lines, faults, notices and colours that are ignored, and returns how many lines and notices those
/// were.
size_t remove_ignored(SavedScreen& screen, const Ignored& ignored);

/// What a comparison with the saved screen will leave out, as far as that screen shows it.
Coverage coverage_of(const SavedScreen& saved);

}  // namespace tapsight
