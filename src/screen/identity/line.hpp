#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// What one line of the outline says about its element. Whether it is enabled or covered is checked apart.
struct Line {
  uint64_t uid = 0;
  std::vector<std::string> texts;  ///< The label, the folded texts and the value.
  Tristate checked = Tristate::none;
  Tristate expanded = Tristate::none;
  std::string icon;      ///< The one that is printed.
  bool ticking = false;  ///< The device has seen its text change all the time.

  bool reads_as(const Line& other) const { return texts == other.texts && checked == other.checked; }
};

Line line_of(const Screen& screen, const Entry& entry);

/// A line's texts with the numbers taken out. A sign or an arrow belongs to its number, and a time of day is one
/// number.
struct LineParts {
  std::string words;
  std::vector<std::string> numbers;
};

LineParts parts_of(const Line& line);

}  // namespace tapsight
