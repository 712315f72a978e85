#pragma once

#include "device/conditions.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// Replaces a device's location providers with test providers.
///
/// A test provider reports only when it is told to, and an app that asks later waits for the next fix. A loop in the
/// device's shell therefore repeats the fix each second. The loop ends with its connection.
class MockLocation {
 public:
  /// The script that the loop repeats, or nothing. The next process can `resume` it.
  std::string fix_script;

  static Result<ConditionState> read(const Adb& adb);
  Result<> set(const Adb& adb, const std::string& place);
  Result<> restore(const Adb& adb, const Json& undo);

  /// Starts the loop again on a new connection.
  Result<> resume(const Adb& adb);

 private:
  Fd m_loop;
};

}  // namespace tapsight
