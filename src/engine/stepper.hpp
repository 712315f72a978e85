#pragma once

#include "engine/locate.hpp"

namespace tapsight {

/// A number, and the two buttons that change it.
struct Stepper {
  Entry decrease;
  Entry increase;
  double value = 0;
};

/// The stepper that an entry is a part of, holds or captions.
std::optional<Stepper> find_stepper(const Screen& screen, const Entry& entry);

/// Taps one of its buttons until it shows the value.
Result<> set_stepper(Session& session, Found found, double value);

}  // namespace tapsight
