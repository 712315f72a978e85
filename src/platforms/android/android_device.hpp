#pragma once

#include <memory>

#include "base/os/process.hpp"
#include "device/abilities.hpp"

namespace tapsight {

/// What `tapsight android` does.
class AndroidControls : public Ability {
 public:
  /// Starts the agent even if it has failed before.
  virtual Result<> start_agent(const Cancel& cancel) = 0;
  virtual Result<bool> agent_runs(const Cancel& cancel) = 0;

  /// Frees the UiAutomation slot. False if no agent ran.
  virtual Result<bool> stop_agent() = 0;

  virtual Result<std::vector<std::pair<std::string, std::string>>> details() = 0;
  virtual Result<> press_code(int code, const Cancel& cancel) = 0;
  virtual Result<> touch_fingerprint(int finger, const Cancel& cancel) = 0;
  virtual Result<> unlock(const Cancel& cancel) = 0;
};

/// Whether a device has been driven from this folder and not yet released.
bool android_is_in_use(const Path& folder);

/// Refuses settings other than those that the device is in use with.
Result<> check_android_settings(const Path& folder, const Environment& environment);

/// With an empty environment, it only takes over a device that is in use, in order to release it.
Result<std::unique_ptr<Device>> open_android_device(const std::string& serial, const Path& folder,
                                                    const Environment& environment);

}  // namespace tapsight
