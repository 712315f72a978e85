#pragma once

#include "engine/session.hpp"

namespace tapsight {

struct Inspected {
  View view;
  Json faults;  ///< In the format of `fault_json`.
};

/// Looks at the screen once it is idle, and finds its faults. With `give_refs`, faulty controls get refs.
Result<Inspected> inspect_screen(Session& session, Millis max_wait, bool give_refs);

struct Sweep {
  Json added = Json::array();  ///< The faults that the screen did not have before, each with its `condition`.
  size_t own = 0;              ///< How many faults the screen has with no condition changed.
  std::vector<std::string> tried;
  std::vector<std::string> skipped;  ///< Each with the reason.
};

/// Inspects the screen under each condition in turn, and restores the device, even after an error.
Result<Sweep> sweep_screen(Session& session, Millis max_wait);

}  // namespace tapsight
