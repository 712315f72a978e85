#pragma once

#include "engine/memory/record.hpp"

// Compares the lines around an element with those that a caller knows. It changes nothing.

namespace tapsight {

/// One line that reads differently, has come or has gone.
struct LineChange {
  Part part = Part::own;
  bool only_numbers = false;
  bool names_it = false;        ///< Its words say what a touch would do, so no liveliness excuses them.
  bool cut_off = false;         ///< The line that names the row is out of view.
  bool ticking = false;         ///< It has one number, which the device has seen change all the time.
  uint64_t line_spot = 0;       ///< Counts any change of the line.
  std::vector<uint64_t> spots;  ///< Each number that differs, or else the line's words.
};

/// An element's context as lines, from a record or from a look.
struct ExpectedLines {
  ByPart<std::vector<Line>> parts;
  Placement placement;
};

ExpectedLines expected_from(const Record& record, const KnownLine& known);
ExpectedLines expected_from(const Screen& screen, const Context& context);

struct Comparing {
  const Screen& screen;
  const Context& context;
  const Record& record;  ///< A line that it has, and that still reads so, is no news wherever it stands.
  const Secrets& secrets;
  bool has_scrolled = false;  ///< This command has scrolled, which a native tree does not show.
};

std::vector<LineChange> changes_since(ExpectedLines expected, const Comparing& given);

}  // namespace tapsight
