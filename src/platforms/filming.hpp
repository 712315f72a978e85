#pragma once

#include <functional>
#include <string>
#include <thread>

#include "device/abilities.hpp"
#include "picture/image.hpp"

namespace tapsight {

/// Takes pictures one after another, on a thread of its own, for as long as it exists.
class Filming {
 public:
  /// Returns one JPEG. It must use a connection of its own.
  using Take = std::function<Result<std::string>(const Cancel& stop)>;

  Filming(Take take, Camera::FrameSink sink);
  ~Filming();

 private:
  Cancel m_stop;
  std::thread m_thread;
};

/// Scales a whole picture and encodes it as a video frame.
Result<std::string> scaled_jpeg(const Image& picture, double scale);

}  // namespace tapsight
