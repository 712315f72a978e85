#include "platforms/android/frames.hpp"

#include "base/base64.hpp"
#include "picture/codecs.hpp"
#include "platforms/android/routes/agent_link.hpp"
#include "platforms/android/routes/stock_route.hpp"

namespace tapsight {

Filming::Take android_frames(Adb adb, const std::string& agent_socket, double scale) {
  const auto link = std::make_shared<AgentLink>(
      agent_socket.empty() ? AgentLink() : AgentLink::open(adb, agent_socket).value_or(AgentLink()));
  return [adb = std::move(adb), link, scale](const Cancel& stop) -> Result<std::string> {
    const Result<AgentReply> reply = link->call({{"op", "screenshot"}, {"scale", scale}, {"jpeg", true}}, 10s, &stop);
    if (reply && !reply->body.empty()) {
      return from_base64(reply->body);
    }
    return scaled_jpeg(TRY(decode_image(TRY(screencap(adb, stop)))), scale);
  };
}

}  // namespace tapsight
