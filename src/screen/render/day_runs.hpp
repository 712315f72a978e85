#pragma once

#include "screen/render/printed_line.hpp"

namespace tapsight {

/// Gives each run of a calendar's days one line, `@5..18 Button "1 May" to "14 May"`, if a reader can work out every
/// ref and label from that. A day that differs in any other way keeps its own line.
void fold_days(const Screen& screen, std::vector<PrintedLine>& lines);

}  // namespace tapsight
