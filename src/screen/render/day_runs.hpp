#pragma once

#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

struct PrintedLine {
  std::string text;
  const Entry* entry = nullptr;
  std::string sign;  ///< What a difference puts before it.
};

/// Gives each run of a calendar's days one line, `@5..18 Button "1 May" to "14 May"`, if a reader can work out every
/// ref and label from that. A day that differs in any other way keeps its own line.
void fold_days(const Screen& screen, std::vector<PrintedLine>& lines);

}  // namespace tapsight
