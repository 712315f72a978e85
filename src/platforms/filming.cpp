#include "platforms/filming.hpp"

#include "picture/codecs.hpp"

namespace tapsight {
namespace {

constexpr Millis k_between_frames = 50ms;

}  // namespace

Filming::Filming(Take take, Camera::FrameSink sink)
    : m_thread([this, take = std::move(take), sink = std::move(sink)] {
        for (Instant next = Clock::now(); m_stop.wait_until(next);) {
          next = after(k_between_frames);
          if (const Result<std::string> frame = take(m_stop)) {
            sink(*frame);
          } else {
            next = after(1s);
          }
        }
      }) {}

Filming::~Filming() {
  m_stop.raise();
  m_thread.join();
}

Result<std::string> scaled_jpeg(const Image& picture, double scale) {
  const Rect all = picture.bounds();
  return encode_image(resample(picture, all, {rounded(all.width * scale), rounded(all.height * scale)}),
                      ImageFormat::jpeg);
}

}  // namespace tapsight
