#pragma once

#include <memory>

#include "daemon/home.hpp"
#include "daemon/protocol.hpp"

namespace tapsight {

class Session;

/// Runs requests on one device, in a daemon or in the caller's own process. Its owner holds the device's lock.
class Driver {
 public:
  explicit Driver(DeviceFolder folder);
  ~Driver();

  Result<Reply> run(const Request& request, const Cancel& cancel);

  /// Services the device for a moment, or until `wake` is raised.
  void idle(const Cancel& wake);

  bool has_device() const { return m_session != nullptr; }
  bool must_stay_alive() const;

  /// Leaves the device, and what is remembered of it, for the next process.
  void hand_over(Millis max_wait);

  /// Ends the device, taking it over first if another process left it. False if there was none.
  bool shut_down();

 private:
  Result<> connect(const DeviceSettings& settings);

  DeviceFolder m_folder;
  std::unique_ptr<Session> m_session;
};

}  // namespace tapsight
