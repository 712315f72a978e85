#pragma once

#include <memory>

#include "daemon/home.hpp"
#include "daemon/protocol.hpp"

namespace tapsight {

class DeviceState;

/// Runs requests on one device, in a daemon or in the caller's own process. Its owner holds the device's lock.
class Driver {
 public:
  explicit Driver(DeviceFolder folder);
  ~Driver();

  Result<Reply> run(const Request& request, const Cancel& cancel);

  /// Services the device for a moment, or until `wake` is raised.
  void idle(const Cancel& wake);

  bool has_device() const { return m_state != nullptr; }
  bool must_stay_alive() const;

  /// Leaves the device, and what is remembered of it, for the next process.
  void hand_over(Millis max_wait);

  /// Ends the device, taking it over first if another process left it. False if there was none. With `keep_work`,
  /// which is for an end that nobody asked for, the history and a browser's logins stay for the next use.
  bool shut_down(bool keep_work);

 private:
  Result<> connect(const DeviceSettings& settings);

  DeviceFolder m_folder;
  std::unique_ptr<DeviceState> m_state;
};

}  // namespace tapsight
