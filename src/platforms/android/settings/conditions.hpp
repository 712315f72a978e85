#pragma once

#include "device/conditions.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// A device's conditions through its shell, for the length of one command.
struct AndroidConditions {
  const Adb& adb;
  int api_level;
  std::string package;  ///< The app in front. A locale is set for it alone, since the system's needs root.

  Result<ConditionState> read(Condition condition, const std::string& wanted) const;
  Result<> set(Condition condition, const std::string& value) const;
  Result<> restore(Condition condition, const Json& undo) const;
};

}  // namespace tapsight
