#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// A number, and the two buttons that change it.
struct Stepper {
  Entry decrease;
  Entry increase;
  double value = 0;
};

/// The stepper that an entry is part of, contains, or is the caption of.
std::optional<Stepper> find_stepper(const Screen& screen, const Entry& entry);

/// The number that an entry shows, unless it is a price.
std::optional<double> count_shown(const Screen& screen, const Entry& entry);

}  // namespace tapsight
