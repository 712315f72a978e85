#include "verbs/common/frames.hpp"

#include "engine/look/screencast.hpp"
#include "engine/session.hpp"
#include "picture/codecs.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

constexpr size_t k_largest_frame = size_t{32} << 20U;

}  // namespace

Option scale_option() {
  return number_option("--scale", "RATIO", "Make it smaller ({})", {1, 0.1, 1});
}

Result<Work> plan_filming(Arguments& /*arguments*/) {
  return [](Session& session) { return session.ensure_screencast().map([] { return Reply{}; }); };
}

Result<FrameSource> begin_filming(const Arguments& arguments, Host& host) {
  if (!host.has_daemons()) {
    return fail(Code::unsupported, "only a daemon can film while other commands run", "unset TAPSIGHT_NO_DAEMON");
  }
  FrameSource filming{.device = TRY(host.chosen_device(arguments))};
  filming.folder = TRY(host.device_folder(filming.device));
  filming.claim = TRY(join_screencast(filming.folder));
  TRY(host.on_device(arguments));
  filming.frame = read_file(latest_frame_path(filming.folder), k_largest_frame).value_or("");
  if (!size_of(filming.frame)) {
    return fail(Code::unsupported, "the device cannot be filmed without a daemon", "tapsight doctor");
  }
  return filming;
}

Millis send_frames(FrameSource& filming, int out, int frames_per_second, Millis limit,
                   const std::function<bool()>& is_wanted, const FrameShape& shape) {
  const Cancel& signalled = cancel_on_signals();
  const Instant start = Clock::now();
  Millis length = 0ms;
  bool is_last = false;
  for (int count = 1;
       write_all(out, shaped_frame(filming.frame, shape).value_or(""), after(k_finishing_time)) == Io::done; ++count) {
    length = 1000ms * count / frames_per_second;
    if (is_last || length >= limit) {
      break;
    }
    is_last = !signalled.wait_until(start + length) || !is_wanted() || !is_in_use(filming.device, filming.folder);
    std::string newest = read_file(latest_frame_path(filming.folder), k_largest_frame).value_or(filming.frame);
    if (is_last && newest == filming.frame) {
      break;
    }
    filming.frame = std::move(newest);
  }
  return length;
}

}  // namespace tapsight
