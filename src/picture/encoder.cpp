#include "picture/encoder.hpp"

#include "base/text.hpp"

namespace tapsight {

Result<Path> find_ffmpeg() {
  std::optional<Path> found = find_program("ffmpeg", environment_value("PATH"));
  return found ? Result<Path>(*std::move(found))
               : fail(Code::unsupported, "ffmpeg, which writes videos, is not on PATH",
                      "apt-get install ffmpeg, or brew install ffmpeg");
}

std::vector<std::string> encoder_arguments(const Path& ffmpeg, const VideoSettings& settings) {
  // H.264 needs even sides. Frames of another shape, after a turn, are fitted in.
  const std::string fit =
      fmt::format("scale={0}:{1}:force_original_aspect_ratio=decrease:force_divisible_by=2,pad={0}:{1}:-1:-1",
                  std::max(2, settings.size.width / 2 * 2), std::max(2, settings.size.height / 2 * 2));
  // A palette for each frame, since one for all would keep the whole recording in memory.
  const std::string coding =
      settings.gif
          ? fmt::format(
                "-vf {},split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none -f gif", fit)
          : fmt::format("-vf {} -pix_fmt yuv420p -preset veryfast -movflags +faststart -f mp4", fit);
  std::vector<std::string> arguments =
      split(fmt::format("-y -loglevel error -probesize 32 -f image2pipe -c:v mjpeg -framerate {} -i pipe:0 {}",
                        settings.frames_a_second, coding),
            ' ');
  arguments.insert(arguments.begin(), ffmpeg);
  arguments.push_back("file:" + settings.output.string());
  return arguments;
}

}  // namespace tapsight
