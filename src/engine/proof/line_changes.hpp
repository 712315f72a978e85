#pragma once

#include "engine/memory/record.hpp"

// Pure functions that compare the lines around an element with the lines that a caller knows.

namespace tapsight {

/// One line that was changed, added or removed. A key is a hash that names a position in the context, so that `Proof`
/// can count how often that position changes.
struct LineChange {
  Part part = Part::self;
  bool only_numbers = false;
  bool identifies_target = false;  ///< The line says what a touch would do, so it never counts as live content.
  bool cut_off = false;            ///< The line that names the row is out of view.
  bool ticking = false;            ///< The line has one number, and the device reports that it keeps changing.
  uint64_t line_key = 0;           ///< The key of the whole line.
  std::vector<uint64_t> keys;      ///< A key for each number that differs, or else one for the words.
};

/// An element's context as lines, from a record or from a look.
struct ExpectedLines {
  ByPart<std::vector<Line>> parts;
  Placement placement;
};

ExpectedLines expected_from(const Record& record, const KnownLine& known);
ExpectedLines expected_from(const Screen& screen, const Context& context);

struct ComparisonInput {
  const Screen& screen;
  const Context& context;
  const Record& record;  ///< A line of the record that has only moved does not count as a change.
  const Secrets& secrets;
  bool has_scrolled = false;  ///< This command has scrolled, which a native tree does not show.
};

std::vector<LineChange> changes_since(ExpectedLines expected, const ComparisonInput& input);

}  // namespace tapsight
