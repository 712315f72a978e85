#pragma once

#include "picture/encoder.hpp"
#include "verbs/spec/verb.hpp"

// What `record-video` and `stream-video` share: the daemon films the device, and they pass its frames on.

namespace tapsight {

inline constexpr Millis k_longest_video = 24h;
inline constexpr Millis k_finishing_time = 120s;

/// A device that is being filmed, for as long as `claim` is open.
struct FrameSource {
  std::string device;
  Path folder;
  Fd claim;
  std::string frame;
};

Option scale_option();
Result<Work> plan_filming(Arguments& arguments);
Result<FrameSource> begin_filming(const Arguments& arguments, Host& host);

/// Writes the newest frame at an even rate, until the time is up, the reader or the device goes, or a signal comes.
/// When it is stopped, it ends on the newest frame. Gives the length of what it wrote.
Millis send_frames(FrameSource& filming, int out, int frames_per_second, Millis limit,
                   const std::function<bool()>& is_wanted, const FrameShape& shape = {});

}  // namespace tapsight
