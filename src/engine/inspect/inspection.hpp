#pragma once

#include "engine/session.hpp"
#include "inspect/fault.hpp"

namespace tapsight {

struct InspectOptions {
  Millis max_wait = k_settle_timeout;
  bool whole = true;          ///< Include what is out of view, where the platform gives it.
  bool with_picture = true;   ///< Without it, a page's contrast is not checked. A native screen always gets one.
  bool after_change = false;  ///< A condition has just been set.
  bool awaits_cosmetics = true;
  bool give_refs = false;  ///< Faulty controls get refs.
};

struct Inspected {
  View view;
  Json faults;  ///< In the format of `fault_json`, with what is broken before the advice.
  std::optional<Image> picture;
};

/// Lists the faults of the screen as a whole, given the errors that it has logged, and then those of its elements.
Json screen_faults(const Screen& screen, const std::vector<Fault>& element_faults, const std::vector<Report>& errors);

/// Looks at the screen once it is idle, and finds its faults.
Result<Inspected> inspect_screen(Session& session, const InspectOptions& options);

struct Sweep {
  Json added = Json::array();  ///< The faults that the screen did not have before, each with its `condition`.
  size_t own = 0;              ///< How many faults the screen has with no condition changed.
  std::vector<std::string> tried;
  std::vector<std::string> skipped;  ///< Each with the reason.
};

/// Inspects the screen under each condition in turn, and restores the device, even after an error.
Result<Sweep> sweep_screen(Session& session, Millis max_wait);

}  // namespace tapsight
