#pragma once

#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

struct PrintedLine {
  std::string text;
  const Entry* entry = nullptr;  ///< The first on the line.
  std::string sign;              ///< What a difference puts before it.
  std::vector<const Entry*> others;
};

}  // namespace tapsight
