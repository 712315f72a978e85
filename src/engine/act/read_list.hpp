#pragma once

#include "engine/act/scroll.hpp"

namespace tapsight {

struct ReadList {
  Scrolled scrolled;
  std::vector<std::string> rows;  ///< A line for each row that passed, or for each element outside a row. No refs.
};

/// Scrolls to the end a page at a time, and keeps what comes into view, so that recycled rows are read too.
Result<ReadList> read_list(Session& session, View view, int scroller, Axis axis, int sign);

}  // namespace tapsight
