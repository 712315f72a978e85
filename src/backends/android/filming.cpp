#include "backends/android/filming.hpp"

#include "backends/android/agent_link.hpp"
#include "backends/android/stock_route.hpp"
#include "base/base64.hpp"
#include "picture/codecs.hpp"

namespace tapsight {
namespace {

constexpr Millis k_between_frames = 50ms;

Result<std::string> take_frame(const Adb& adb, AgentLink& link, double scale, const Cancel& stop) {
  const Result<AgentReply> reply = link.call({{"op", "screenshot"}, {"scale", scale}, {"jpeg", true}}, 10s, &stop);
  if (reply && !reply->body.empty()) {
    return from_base64(reply->body);
  }
  const Image whole = TRY(decode_image(TRY(screencap(adb, stop))));
  const Rect all{0, 0, static_cast<double>(whole.size.width), static_cast<double>(whole.size.height)};
  return encode_image(resample(whole, all, {rounded(all.width * scale), rounded(all.height * scale)}),
                      ImageFormat::jpeg);
}

}  // namespace

Filming::Filming(Adb adb, std::string agent_socket, double scale, Camera::FrameSink sink)
    : m_thread([this, adb = std::move(adb), socket = std::move(agent_socket), scale, sink = std::move(sink)] {
        AgentLink link = socket.empty() ? AgentLink() : AgentLink::open(adb, socket).value_or(AgentLink());
        for (Instant next = Clock::now(); m_stop.wait_until(next);) {
          next = after(k_between_frames);
          if (const Result<std::string> frame = take_frame(adb, link, scale, m_stop)) {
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

}  // namespace tapsight
