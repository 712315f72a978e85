#pragma once

#include "screen/render/printed_line.hpp"

namespace tapsight {

/// Gives each row of a keyboard one line, `@5..14 Button keys "q w e r t y u i o p"`.
void fold_keys(const Screen& screen, std::vector<PrintedLine>& lines);

}  // namespace tapsight
