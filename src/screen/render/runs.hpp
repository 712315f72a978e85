#pragma once

#include "screen/render/lines.hpp"

namespace tapsight {

/// Replaces each run of controls with one line, if a reader can work out every member and its ref from that line.
/// A control that differs in any other way keeps its own line. There are three kinds of run:
///
///     @5..18 Button "1 May" to "14 May"
///     @5..14 Button keys "q w e r t y u i o p"
///     @48..447 Button icon=square
void fold_runs(const Screen& screen, std::vector<PrintedLine>& lines);

}  // namespace tapsight
