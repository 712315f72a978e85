#pragma once

#include <memory>

#include "base/os/process.hpp"
#include "platforms/native_apps.hpp"

namespace tapsight {

/// The operations behind `tapsight android`.
class AndroidControls : public Ability {
 public:
  /// Starts the agent even if it has failed before.
  virtual Result<> start_agent(const Cancel& cancel) = 0;
  virtual Result<bool> is_agent_running(const Cancel& cancel) = 0;

  /// Ends the agent, so that other tools can use UiAutomation. Returns false if no agent was running.
  virtual Result<bool> stop_agent() = 0;

  virtual Result<DeviceDetails> details() = 0;
  virtual Result<bool> is_locked() = 0;
  virtual Result<> press_code(int code, const Cancel& cancel) = 0;
  virtual Result<> touch_fingerprint(int finger, const Cancel& cancel) = 0;
  virtual Result<> unlock(const Cancel& cancel) = 0;
};

/// Whether a device has been driven from this folder and not yet released.
bool android_is_in_use(const Path& folder);

/// Fails if the device is in use with other settings.
Result<> check_android_settings(const Path& folder, const Environment& environment);

/// An empty environment means that the device is opened only to be released.
Result<std::unique_ptr<Device>> open_android_device(const std::string& serial, const Path& folder,
                                                    const Environment& environment);

}  // namespace tapsight
