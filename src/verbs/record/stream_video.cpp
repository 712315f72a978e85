#include <unistd.h>

#include "verbs/common/frames.hpp"
#include "verbs/common/outputs.hpp"

namespace tapsight {
namespace {

Result<Reply> run_stream_video(Arguments& arguments, Host& host) {
  const int frames_per_second = arguments.integer("--fps");
  const Millis limit = arguments.time("--duration");
  const FrameFormat format{static_cast<FrameFormat::Kind>(arguments.choice("--format")), arguments.number("--scale"),
                           arguments.integer("--quality")};
  TRY(expect_pipe(host, "binary frames", "tapsight stream-video | ffplay -f mjpeg -"));
  FrameSource source = TRY(start_frame_capture(arguments, host));
  const Millis duration = send_frames(
      source, STDOUT_FILENO, frames_per_second, limit, [] { return true; }, format);
  if (duration == 0ms) {  // The first write has failed. It is repeated here to get its error.
    TRY(write_output(convert_frame(source.frame, format).value_or("")));
  }
  return Reply{"", {{"seconds", seconds(duration)}}, true};
}

const RegisterVerb stream_video_verb([] {
  return Verb{.name = "stream-video",
              .family = Family::record,
              .summary = "Write the screen to standard output as MJPEG",
              .details = "To watch: tapsight stream-video | ffplay -f mjpeg -",
              .options = {time_option("--duration", "Stop after this long", k_max_video_time, k_max_video_time),
                          number_option("--fps", "COUNT", "Frames per second ({})", {10, 1, 60}), scale_option(),
                          number_option("--quality", "1-100", "The quality of each JPEG", {0, 1, 100}),
                          choice_option("--format", "NAME",
                                        "mjpeg; raw puts a 4-byte length before each JPEG; bgra is bare pixels",
                                        {"mjpeg", "raw", "bgra"})},
              .traits = {Trait::needs_shell},
              .plan = plan_frame_capture,
              .run_in_client = run_stream_video};
});

}  // namespace
}  // namespace tapsight
