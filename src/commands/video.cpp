#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>

#include "backends/catalog.hpp"
#include "backends/ios/ios.hpp"
#include "backends/ios/screen_recording.hpp"
#include "base/text.hpp"
#include "commands/outputs.hpp"
#include "commands/table.hpp"
#include "engine/film.hpp"
#include "engine/session.hpp"
#include "picture/codecs.hpp"
#include "picture/encoder.hpp"

namespace tapsight {
namespace {

constexpr Millis k_usual_video_limit = 10min;
constexpr Millis k_longest_video = 24h;
constexpr Millis k_finishing_time = 120s;
constexpr size_t k_largest_frame = size_t{32} << 20U;

/// A device that is being filmed, for as long as `claim` is open.
struct Filming {
  std::string device;
  Path folder;
  Fd claim;
  std::string frame;
};

Result<Work> plan_filming(Arguments& /*arguments*/) {
  return [](Session& session) { return session.film().map([] { return Reply{}; }); };
}

Result<Filming> begin_filming(const Arguments& arguments, Host& host) {
  if (!host.has_daemons()) {
    return fail(Code::unsupported, "only a daemon can film while other commands run", "unset TAPSIGHT_NO_DAEMON");
  }
  Filming filming{.device = TRY(host.chosen_device(arguments))};
  filming.folder = TRY(host.device_folder(filming.device));
  filming.claim = TRY(claim_film(filming.folder));
  TRY(host.on_device(arguments));
  filming.frame = read_file(newest_frame_path(filming.folder), k_largest_frame).value_or("");
  if (!size_of(filming.frame)) {
    return fail(Code::unsupported, "the device cannot be filmed without a daemon", "tapsight doctor");
  }
  return filming;
}

/// Writes the newest frame at an even rate, until the time is up, the reader or the device goes, or a signal comes.
/// Gives the length of what it wrote.
Millis send_frames(Filming& filming, int out, int frames_a_second, Millis limit, const std::function<bool()>& is_wanted,
                   const FrameShape& shape = {}) {
  const Cancel& signalled = cancel_on_signals();
  const Instant start = Clock::now();
  Millis length = 0ms;
  for (int count = 1;
       write_all(out, shaped_frame(filming.frame, shape).value_or(""), after(k_finishing_time)) == Io::done; ++count) {
    length = 1000ms * count / frames_a_second;
    if (length >= limit || !signalled.wait_until(start + length) || !is_wanted() ||
        !is_in_use(filming.device, filming.folder)) {
      break;
    }
    filming.frame = read_file(newest_frame_path(filming.folder), k_largest_frame).value_or(filming.frame);
  }
  return length;
}

Result<Reply> recording_outcome(const Path& output, const Path& log) {
  const std::string complaint = squash(read_file(log, size_t{1} << 20U).value_or(""));
  std::error_code missing;
  const uintmax_t bytes = std::filesystem::file_size(output, missing);
  if (missing || bytes == 0 || !complaint.empty()) {
    return fail(Code::system_error,
                fmt::format("the recorder could not write {}: {}", file_label(output), escape(cut(complaint, 400))),
                "check the free space, and that ffmpeg can encode H.264");
  }
  return Reply{fmt::format("{} {} KB", file_label(output), (bytes + 999) / 1000), {{"path", output}, {"bytes", bytes}}};
}

// A recording in the background is wanted while its note, which holds the output's path, exists. The recorder holds its
// lock until the file is complete.

Path note_path(const Path& folder) {
  return folder / "recording";
}

/// Empty while a recording has it.
Fd try_recording_lock(const Path& folder) {
  Fd lock = open_file(folder / "recording.lock", O_RDWR | O_CREAT);
  return flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Fd();
}

Result<Reply> stop_recording(const Arguments& arguments, Host& host) {
  TRY(arguments.refuse({"--output", "--duration", "--fps", "--scale", "--format", "--quality"},
                       "to record-video stop"));
  const Path folder = TRY(host.device_folder(TRY(host.chosen_device(arguments))));
  const Result<std::string> output = read_file(note_path(folder), 65536);
  if (!output) {
    return fail(Code::not_found, "no recording was started", "tapsight record-video start");
  }
  remove_path(note_path(folder));
  const Cancel never;
  for (const Instant deadline = after(k_finishing_time); !try_recording_lock(folder); never.wait_until(after(10ms))) {
    if (passed(deadline)) {
      return fail(Code::timeout, "the recorder is still writing " + file_label(*output),
                  "the file is complete when it ends");
    }
  }
  return recording_outcome(*output, folder / "recording.log");
}

Result<VideoSettings> read_video_settings(const Arguments& arguments, Host& host) {
  const std::string format = arguments.text("--format");
  if (arguments.has("--format") && format != "mp4" && format != "gif") {
    return arguments.misuse("--format takes mp4 or gif, not " + quote(format));
  }
  VideoSettings settings{
      TRY(output_path(arguments, host, "video",
                      format.empty() ? std::vector<std::string>{".mp4", ".gif"} : std::vector{"." + format}))};
  settings.gif = extension_of(settings.output) == ".gif";
  TRY(settings.gif ? arguments.refuse({"--quality"}, "to a GIF") : Result<>());
  settings.quality = rounded(TRY(arguments.number("--quality", settings.quality, 1, 100)));
  settings.frames_a_second = rounded(TRY(arguments.number("--fps", settings.gif ? 10 : 30, 1, settings.gif ? 50 : 60)));
  return settings;
}

Result<Fd> claim_recording(const Path& folder, const Path& output) {
  Fd lock = try_recording_lock(folder);
  if (!lock) {
    return fail(Code::usage, "this device is being recorded already", "tapsight record-video stop");
  }
  TRY(write_file(note_path(folder), output.string()));
  return lock;
}

Reply background_recording(const Path& output, Millis limit) {
  return {fmt::format("recording to {}, for up to {:g} s; end it with: tapsight record-video stop", file_label(output),
                      seconds(limit)),
          {{"path", output}}};
}

/// A process of its own ends the recorder, even if this one is killed.
Result<Reply> record_by_simctl(const Simctl& simctl, const Path& folder, const Path& output, Millis limit,
                               bool background) {
  Fd lock = TRY(claim_recording(folder, output));
  const Path log_path = folder / "recording.log";
  TRY(write_file(log_path, ""));
  Pipe life = TRY(make_pipe());
  TRY(fork_detached({-1, life.write.get(), -1, lock.get()}, [&] {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    Instant end;
    const auto on_start = [&] {
      end = after(limit);
      write_all(STDOUT_FILENO, "!", after(1s));
    };
    const auto is_wanted = [&] {
      return !passed(end) && access(note_path(folder).c_str(), F_OK) == 0 && is_in_use(simctl.udid(), folder);
    };
    const Result<> recorded = record_simulator(simctl, output, folder / "recorder.log", on_start, is_wanted);
    return recorded || write_file(log_path, recorded.error().message) ? 0 : 1;
  }));
  life.write.close();
  std::string sign;
  const bool started = read_exactly(life.read.get(), 1, sign, after(k_finishing_time)) == Io::done;
  if (started && background) {
    return background_recording(output, limit);
  }
  read_exactly(life.read.get(), 1, sign, after(started ? limit : 0ms), &cancel_on_signals());
  remove_path(note_path(folder));
  read_exactly(life.read.get(), 1, sign, after(k_finishing_time));
  return started ? recording_outcome(output, log_path)
                 : fail(Code::device_unavailable, read_file(log_path, size_t{1} << 20U).value_or(""),
                        "if a recording is stuck: tapsight ios reboot; with --fps, ffmpeg records instead");
}

Result<Reply> record(const Arguments& arguments, Host& host, bool background) {
  VideoSettings settings = TRY(read_video_settings(arguments, host));
  const Millis limit = TRY(arguments.duration("--duration", k_usual_video_limit, k_longest_video));
  const double scale = TRY(arguments.number("--scale", 1, 0.1, 1));
  // simctl films the upright panel, whichever way the screen is turned.
  if (const std::string device = TRY(host.chosen_device(arguments));
      is_simulator_id(device) && !settings.gif && !arguments.has("--fps") && !arguments.has("--quality") &&
      scale == 1 && (TRY(host.run({"orientation", "--device", device})).text == "portrait" || !find_ffmpeg())) {
    return record_by_simctl(Simctl(Xcode(device_environment()), device), TRY(host.device_folder(device)),
                            settings.output, limit, background);
  }
  const Path ffmpeg = TRY(find_ffmpeg());
  Filming filming = TRY(begin_filming(arguments, host));
  const Size size = size_of(filming.frame).value_or(Size{});
  settings.size = {rounded(size.width * scale), rounded(size.height * scale)};

  const Fd lock = TRY(claim_recording(filming.folder, settings.output));
  const Path log_path = filming.folder / "recording.log";
  const Fd log = open_file(log_path, O_WRONLY | O_CREAT | O_TRUNC);

  Pipe frames = TRY(make_pipe());
  const pid_t encoder =
      TRY(spawn({encoder_arguments(ffmpeg, settings), {frames.read.get(), -1, log.get(), lock.get()}}));
  frames.read.close();
  const auto is_wanted = [&] { return access(note_path(filming.folder).c_str(), F_OK) == 0; };
  if (background) {
    TRY(fork_detached({-1, frames.write.get(), -1, filming.claim.get()}, [&] {
      send_frames(filming, STDOUT_FILENO, settings.frames_a_second, limit, is_wanted);
      return 0;
    }));
    return background_recording(settings.output, limit);
  }
  send_frames(filming, frames.write.get(), settings.frames_a_second, limit, is_wanted);
  frames.write.close();
  filming.claim.close();
  remove_path(note_path(filming.folder));
  if (wait_for_exit(encoder, after(k_finishing_time)) != 0) {
    write_all(log.get(), " It did not end well.", after(1s));
  }
  return recording_outcome(settings.output, log_path);
}

Result<Reply> run_record_video(Arguments& arguments, Host& host) {
  const std::optional<size_t> verb =
      arguments.words.empty() ? std::nullopt
                              : std::optional(TRY(arguments.need_choice("a verb or nothing", {"start", "stop"})));
  TRY(arguments.expect_no_words());
  return verb == 1 ? stop_recording(arguments, host) : record(arguments, host, verb.has_value());
}

Result<Reply> run_stream_video(Arguments& arguments, Host& host) {
  const int frames_a_second = rounded(TRY(arguments.number("--fps", 10, 1, 60)));
  const Millis limit = TRY(arguments.duration("--duration", k_longest_video, k_longest_video));
  const FrameShape shape{static_cast<FrameShape::Kind>(TRY(arguments.choice("--format", {"mjpeg", "raw", "bgra"}))),
                         TRY(arguments.number("--scale", 1, 0.1, 1)),
                         rounded(TRY(arguments.number("--quality", 0, 1, 100)))};
  TRY(expect_pipe(host, "binary frames", "tapsight stream-video | ffplay -f mjpeg -"));
  Filming filming = TRY(begin_filming(arguments, host));
  const Millis length = send_frames(
      filming, STDOUT_FILENO, frames_a_second, limit, [] { return true; }, shape);
  TRY(length == 0ms ? write_output(shaped_frame(filming.frame, shape).value_or("")) : Result<>());  // To learn why not.
  return Reply{"", {{"seconds", seconds(length)}}, true};
}

}  // namespace

std::vector<Command> video_commands() {
  return {
      {.name = "record-video",
       .synopsis = "[start|stop]",
       .summary = "Record an MP4 or a GIF, for people to watch",
       .details = "start returns at once, and other commands run as usual until stop. Without a verb it records "
                  "until\n--duration is up or a signal comes. It needs ffmpeg, but for a simulator's plain MP4.",
       .options = {{"--output", "PATH", "An .mp4 or .gif file, or a folder"},
                   {"--format", "NAME", "mp4 or gif"},
                   {"--duration", "TIME", "Stop after this long (10m)"},
                   {"--fps", "COUNT", "Frames a second (30; 10 for a GIF)"},
                   {"--scale", "RATIO", "Make it smaller (1)"},
                   {"--quality", "1-100", "Of an MP4 (80)"}},
       .plan = plan_filming,
       .local = run_record_video},
      {.name = "stream-video",
       .summary = "Write the screen to standard output as MJPEG",
       .details = "To watch: tapsight stream-video | ffplay -f mjpeg -",
       .options = {{"--duration", "TIME", "Stop after this long"},
                   {"--fps", "COUNT", "Frames a second (10)"},
                   {"--scale", "RATIO", "Make it smaller (1)"},
                   {"--quality", "1-100", "Of each JPEG"},
                   {"--format", "NAME", "mjpeg; raw puts a 4-byte length before each JPEG; bgra is bare pixels"}},
       .plan = plan_filming,
       .local = run_stream_video},
  };
}

}  // namespace tapsight
