#pragma once

#include <memory>

#include "daemon/home.hpp"
#include "daemon/protocol.hpp"

namespace tapsight {

class DeviceState;

/// Runs requests on one device, in a daemon or in the caller's own process. The owner must hold the device's lock.
class CommandRunner {
 public:
  explicit CommandRunner(DeviceFolder folder);
  ~CommandRunner();

  Result<Reply> run(const Request& request, const Cancel& cancel);

  /// Handles the device's events between requests. Returns after a short time, or when `wake` is raised.
  void idle(const Cancel& wake);

  bool has_device() const { return m_state != nullptr; }
  bool must_stay_alive() const;

  /// Saves the device's state for the next process, which must take over within `max_wait`.
  void hand_over(Millis max_wait);

  /// What survives `shut_down`. Unless the user has stopped the device, its history and a browser's logins do.
  enum class Keep { nothing, history_and_logins };

  /// Ends the device, taking it over first if another process left it running. False if there was no device.
  bool shut_down(Keep keep);

 private:
  Result<> connect(const DeviceSettings& settings);

  DeviceFolder m_folder;
  std::unique_ptr<DeviceState> m_state;
};

}  // namespace tapsight
