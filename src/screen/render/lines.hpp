#pragma once

#include "screen/render/outline.hpp"

namespace tapsight {

struct PrintedLine {
  std::string text;
  const Entry* entry = nullptr;      ///< The first entry on the line.
  std::string sign;                  ///< The prefix that a difference gives the line, such as "+ ".
  std::vector<const Entry*> others;  ///< The line's other entries.
};

/// The lines of an outline. Texts that are side by side share a line, as do the cells of a table's row.
std::vector<PrintedLine> lay_out_lines(const Screen& screen, const OutlineOptions& options);

}  // namespace tapsight
