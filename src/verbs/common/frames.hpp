#pragma once

#include "picture/encoder.hpp"
#include "verbs/spec/verb.hpp"

// What `record-video` and `stream-video` share: the daemon captures frames, and these verbs write them out.

namespace tapsight {

inline constexpr Millis k_max_video_time = 24h;
inline constexpr Millis k_encoder_timeout = 120s;

/// The daemon captures the device's frames for as long as `screencast_lock` is open.
struct FrameSource {
  std::string device;
  Path folder;
  Fd screencast_lock;
  std::string frame;  ///< The newest frame, as a JPEG.
};

Option scale_option();
Result<Work> plan_frame_capture(Arguments& arguments);
Result<FrameSource> start_frame_capture(const Arguments& arguments, Host& host);

/// Writes the newest frame at a constant rate, until `limit` is up, a signal comes, or the reader or the device goes.
/// The last frame is always up to date. Returns the duration of the video that was written.
Millis send_frames(FrameSource& source, int out, int frames_per_second, Millis limit,
                   const std::function<bool()>& should_continue, const FrameFormat& format = {});

}  // namespace tapsight
