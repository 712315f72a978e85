#pragma once

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"
#include "platforms/android/settings/mock_location.hpp"

namespace tapsight {

/// Reads and sets conditions through the device's shell. An instance lives for one command.
struct AndroidConditions {
  const Adb& adb;
  MockLocation& location;
  int api_level;
  std::string package;  ///< The foreground app. Only its locale is set, since the system's locale needs root.

  Result<ConditionState> read(Condition condition, const std::string& wanted) const;
  Result<> set(Condition condition, const std::string& value, const Cancel& cancel) const;
  Result<> restore(Condition condition, const Json& undo) const;
};

}  // namespace tapsight
