#include "verbs/common/frames.hpp"

#include "engine/look/screencast.hpp"
#include "engine/session.hpp"
#include "picture/codecs.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_frame_bytes = size_t{32} << 20U;

}  // namespace

Option scale_option() {
  return number_option("--scale", "RATIO", "Make it smaller ({})", {1, 0.1, 1});
}

Result<Work> plan_frame_capture(Arguments& /*arguments*/) {
  return [](Session& session) { return session.ensure_screencast().map([] { return Reply{}; }); };
}

Result<FrameSource> start_frame_capture(const Arguments& arguments, Host& host) {
  if (!host.has_daemons()) {
    return fail(Code::unsupported, "only a daemon can film while other commands run", "unset TAPSIGHT_NO_DAEMON");
  }
  FrameSource source{.device = TRY(host.chosen_device(arguments))};
  source.folder = TRY(host.device_folder(source.device));
  source.screencast_lock = TRY(join_screencast(source.folder));
  TRY(host.on_device(arguments));
  source.frame = read_file(latest_frame_path(source.folder), k_max_frame_bytes).value_or("");
  if (!size_of(source.frame)) {
    return fail(Code::unsupported, "the device cannot be filmed without a daemon", "tapsight doctor");
  }
  return source;
}

Millis send_frames(FrameSource& source, int out, int frames_per_second, Millis limit,
                   const std::function<bool()>& should_continue, const FrameFormat& format) {
  const Cancel& signalled = cancel_on_signals();
  const Instant start = Clock::now();
  Millis duration = 0ms;
  bool is_last = false;
  for (int count = 1;
       write_all(out, convert_frame(source.frame, format).value_or(""), after(k_encoder_timeout)) == Io::done;
       ++count) {
    duration = 1000ms * count / frames_per_second;
    if (is_last || duration >= limit) {
      break;
    }
    is_last = !signalled.wait_until(start + duration) || !should_continue() || !is_in_use(source.device, source.folder);
    std::string newest = read_file(latest_frame_path(source.folder), k_max_frame_bytes).value_or(source.frame);
    if (is_last && newest == source.frame) {
      break;
    }
    source.frame = std::move(newest);
  }
  return duration;
}

}  // namespace tapsight
