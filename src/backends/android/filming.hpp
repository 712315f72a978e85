#pragma once

#include <thread>

#include "backends/android/adb.hpp"
#include "device/abilities.hpp"

namespace tapsight {

/// Takes pictures one after another, on a thread and a link of its own, for as long as it exists. Unlike screenrecord
/// it has no limit of time and leaves no file on the device.
class Filming {
 public:
  /// Without an agent at `agent_socket` it uses screencap.
  Filming(Adb adb, std::string agent_socket, double scale, Camera::FrameSink sink);
  Filming(const Filming&) = delete;
  Filming& operator=(const Filming&) = delete;
  ~Filming();

 private:
  Cancel m_stop;
  std::thread m_thread;
};

}  // namespace tapsight
