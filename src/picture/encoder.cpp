#include "picture/encoder.hpp"

#include "base/os/install_command.hpp"
#include "base/text.hpp"
#include "picture/codecs.hpp"

namespace tapsight {

Result<Path> find_ffmpeg() {
  std::optional<Path> found = find_program("ffmpeg", environment_value("PATH"));
  return found ? Result<Path>(*std::move(found))
               : fail(Code::unsupported, "ffmpeg, which writes videos, is not on PATH",
                      install_command(HelperProgram::ffmpeg));
}

Result<std::string> convert_frame(std::string jpeg, const FrameFormat& format) {
  if (format.kind == FrameFormat::Kind::bgra || format.scale != 1 || format.quality != 0) {
    const Image original = TRY(decode_image(jpeg));
    const Image image = resample(original, original.bounds(),
                                 {std::max(1, rounded(original.size.width * format.scale)),
                                  std::max(1, rounded(original.size.height * format.scale))});
    if (format.kind == FrameFormat::Kind::bgra) {
      std::string bytes;
      for (const auto& [red, green, blue] : image.pixels) {
        bytes.append({static_cast<char>(blue), static_cast<char>(green), static_cast<char>(red), '\xFF'});
      }
      return bytes;
    }
    jpeg = TRY(encode_image(image, ImageFormat::jpeg, format.quality == 0 ? k_jpeg_quality : format.quality));
  }
  const size_t size = jpeg.size();
  for (unsigned shift = 0; format.kind == FrameFormat::Kind::length_prefixed_jpeg && shift < 32; shift += 8) {
    jpeg.insert(jpeg.begin(), static_cast<char>(size >> shift));
  }
  return jpeg;
}

std::vector<std::string> encoder_arguments(const Path& ffmpeg, const VideoSettings& settings) {
  // H.264 needs even dimensions. Frames of another shape, after a rotation, are scaled and padded to fit.
  const std::string fit_filter =
      fmt::format("scale={0}:{1}:force_original_aspect_ratio=decrease:force_divisible_by=2,pad={0}:{1}:-1:-1",
                  std::max(2, settings.size.width / 2 * 2), std::max(2, settings.size.height / 2 * 2));
  // A GIF gets a palette for each frame, since a shared palette would keep the whole recording in memory.
  const std::string codec_arguments =
      settings.gif
          ? fmt::format(
                "-vf {},split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none -f gif",
                fit_filter)
          : fmt::format("-vf {} -pix_fmt yuv420p -preset veryfast -crf {} -movflags +faststart -f mp4", fit_filter,
                        51 - settings.quality * 35 / 100);
  std::vector<std::string> arguments =
      split(fmt::format("-y -loglevel error -probesize 32 -f image2pipe -c:v mjpeg -framerate {} -i pipe:0 {}",
                        settings.frames_per_second, codec_arguments),
            ' ');
  arguments.insert(arguments.begin(), ffmpeg);
  arguments.push_back("file:" + settings.output.string());
  return arguments;
}

}  // namespace tapsight
