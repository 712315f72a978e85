#pragma once

#include "screen/render/outline.hpp"
#include "screen/render/printed_line.hpp"

namespace tapsight {

/// The lines of an outline. Texts that stand side by side share one, and so does a table's row.
std::vector<PrintedLine> lay_out_lines(const Screen& screen, const OutlineOptions& options);

/// Shortens the runs of a calendar's days and of a keyboard's keys.
void fold_runs(const Screen& screen, std::vector<PrintedLine>& lines);

}  // namespace tapsight
