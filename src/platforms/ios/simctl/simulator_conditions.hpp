#pragma once

#include "device/conditions.hpp"
#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// A simulator's conditions, for the length of one command.
struct SimulatorConditions {
  const Simctl& simctl;
  std::string& location;  ///< What was last set, since simctl cannot read it.

  Result<ConditionState> read(Condition condition, const Cancel& cancel) const;
  Result<> set(Condition condition, const std::string& value) const;
  Result<> restore(Condition condition, const Json& undo) const;
};

}  // namespace tapsight
