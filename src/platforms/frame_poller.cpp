#include "platforms/frame_poller.hpp"

#include "picture/codecs.hpp"

namespace tapsight {
namespace {

constexpr Millis k_frame_interval = 50ms;

}  // namespace

FramePoller::FramePoller(Capture capture, SystemServices::FrameSink sink)
    : m_thread([this, capture = std::move(capture), sink = std::move(sink)] {
        for (Instant next = Clock::now(); m_stop.wait_until(next);) {
          next = after(k_frame_interval);
          if (const Result<std::string> frame = capture(m_stop)) {
            sink(*frame);
          } else {
            next = after(1s);
          }
        }
      }) {}

FramePoller::~FramePoller() {
  m_stop.raise();
  m_thread.join();
}

Result<std::string> scaled_jpeg(const Image& picture, double scale) {
  const Rect all = picture.bounds();
  return encode_image(resample(picture, all, {rounded(all.width * scale), rounded(all.height * scale)}),
                      ImageFormat::jpeg);
}

}  // namespace tapsight
