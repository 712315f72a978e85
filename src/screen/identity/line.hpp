#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// What one line of the outline says about its element. Whether it is enabled or covered is checked separately.
struct Line {
  uint64_t uid = 0;
  std::vector<std::string> texts;  ///< The label, the folded texts and the value.
  Tristate checked = Tristate::none;
  Tristate expanded = Tristate::none;
  std::string icon;      ///< The icon that the line prints.
  bool ticking = false;  ///< See `Node::ticking`.

  bool has_same_content(const Line& other) const { return texts == other.texts && checked == other.checked; }
};

Line line_of(const Screen& screen, const Entry& entry);

/// A line's texts, split into words and numbers. A sign or an arrow is part of its number, and a time is one number.
struct WordsAndNumbers {
  std::string words;
  std::vector<std::string> numbers;
};

WordsAndNumbers split_numbers(const Line& line);

}  // namespace tapsight
