#pragma once

#include "base/os/process.hpp"
#include "picture/image.hpp"

namespace tapsight {

struct VideoSettings {
  Path output;  ///< Absolute.
  bool gif = false;
  int frames_per_second = 30;
  Size size;
  int quality = 80;
};

/// The format, scale and quality of a stream's frames.
struct FrameFormat {
  enum class Kind { jpeg, length_prefixed_jpeg, bgra };
  Kind kind = Kind::jpeg;
  double scale = 1;
  int quality = 0;  ///< 0 keeps the device's quality.
};

Result<std::string> convert_frame(std::string jpeg, const FrameFormat& format);

Result<Path> find_ffmpeg();

/// ffmpeg's command line for making a video of the JPEG frames on its standard input. ffmpeg finishes the file when
/// that input closes, even if tapsight is killed.
std::vector<std::string> encoder_arguments(const Path& ffmpeg, const VideoSettings& settings);

}  // namespace tapsight
