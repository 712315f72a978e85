#pragma once

#include <functional>
#include <string>
#include <thread>

#include "device/abilities.hpp"
#include "picture/image.hpp"

namespace tapsight {

/// Captures video frames on a background thread until it is destroyed.
class FramePoller {
 public:
  /// Returns one JPEG. It runs on the background thread, so it must not share the device's connection.
  using Capture = std::function<Result<std::string>(const Cancel& stop)>;

  FramePoller(Capture capture, SystemServices::FrameSink sink);
  ~FramePoller();

 private:
  Cancel m_stop;
  std::thread m_thread;
};

/// Scales a whole picture and encodes it as a video frame.
Result<std::string> scaled_jpeg(const Image& picture, double scale);

}  // namespace tapsight
