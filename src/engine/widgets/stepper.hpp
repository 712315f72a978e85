#pragma once

#include "engine/look/locate.hpp"

namespace tapsight {

/// A number, and the two buttons that change it.
struct Stepper {
  Entry decrease;
  Entry increase;
  double value = 0;
};

/// The stepper that an entry is part of, contains, or is the caption of.
std::optional<Stepper> find_stepper(const Screen& screen, const Entry& entry);

/// Taps one of its buttons until it shows the value.
Result<> set_stepper(Session& session, Found found, double value);

}  // namespace tapsight
