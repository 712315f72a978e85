#pragma once

#include "device/abilities.hpp"
#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// Reads and sets a simulator's conditions. An instance lives for one command.
struct SimulatorConditions {
  const Simctl& simctl;
  std::string& location;  ///< The location that was last set, since simctl cannot read it.

  Result<ConditionState> read(Condition condition, const Cancel& cancel) const;
  Result<> set(Condition condition, const std::string& value) const;
  Result<> restore(Condition condition, const Json& undo) const;
};

}  // namespace tapsight
