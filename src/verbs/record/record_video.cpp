#include <fcntl.h>
#include <unistd.h>
#include <csignal>

#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "picture/codecs.hpp"
#include "platforms/registry.hpp"
#include "verbs/common/frames.hpp"
#include "verbs/common/outputs.hpp"

namespace tapsight {
namespace {

/// Adds `k_written_by`, as an MP4's last box or as a comment before a GIF's end marker. Returns the new size.
uintmax_t sign_video(const Path& file, uintmax_t size) {
  const auto length = static_cast<char>(k_written_by.size());
  const bool is_gif = extension_of(file) == ".gif";
  const std::string ending =
      is_gif ? fmt::format("!\xFE{}{}{};", length, k_written_by, '\0')
             : fmt::format("{0}{0}{0}{1}free{2}", '\0', static_cast<char>(length + 8), k_written_by);
  const auto offset = static_cast<off_t>(is_gif ? size - 1 : size);
  const ssize_t written = pwrite(open_file(file, O_WRONLY).get(), ending.data(), ending.size(), offset);
  return written > 0 ? offset + written : size;
}

Result<Reply> recording_outcome(const Path& output, const Path& log) {
  const std::string error_log = normalize_space(read_file(log, size_t{1} << 20U).value_or(""));
  std::error_code size_error;
  const uintmax_t bytes = std::filesystem::file_size(output, size_error);
  if (size_error || bytes == 0 || !error_log.empty()) {
    return fail(Code::system_error,
                fmt::format("the recorder could not write {}: {}", display_path(output), escape(cut(error_log, 400))),
                "check the free space, and that ffmpeg can encode H.264");
  }
  const uintmax_t signed_bytes = sign_video(output, bytes);
  return Reply{fmt::format("{} {} KB", display_path(output), (bytes + 999) / 1000),
               {{"path", output}, {"bytes", signed_bytes}}};
}

// A background recording continues while its marker file, which holds the output's path, exists. The recorder holds
// `recording.lock` until the video is complete.

Path marker_path(const Path& folder) {
  return folder / "recording";
}

Result<Reply> stop_recording(Arguments& arguments, Host& host) {
  const Path folder = TRY(host.device_folder(TRY(host.chosen_device(arguments))));
  const Result<std::string> output = read_file(marker_path(folder), 65536);
  if (!output) {
    return fail(Code::not_found, "no recording was started", "tapsight record-video start");
  }
  remove_path(marker_path(folder));
  for (const Instant deadline = after(k_encoder_timeout); !try_lock_file(folder / "recording.lock");
       TRY(host.sleep(10ms))) {
    if (passed(deadline)) {
      return fail(Code::timeout, "the recorder is still writing " + display_path(*output),
                  "the file is complete when it ends");
    }
  }
  return recording_outcome(*output, folder / "recording.log");
}

Result<VideoSettings> read_video_settings(const Arguments& arguments, Host& host) {
  const std::string format = arguments.text("--format");
  VideoSettings settings{
      TRY(output_path(arguments, host, "video",
                      format.empty() ? std::vector<std::string>{".mp4", ".gif"} : std::vector{"." + format}))};
  settings.gif = extension_of(settings.output) == ".gif";
  if (settings.gif) {
    TRY(arguments.refuse({"--quality"}, "to a GIF"));
    TRY(arguments.check(number_option("--fps", "", "", {0, 1, 50})));
  }
  settings.quality = arguments.integer("--quality");
  settings.frames_per_second = settings.gif && !arguments.has("--fps") ? 10 : arguments.integer("--fps");
  return settings;
}

Result<Fd> lock_recording(const Path& folder, const Path& output) {
  Fd lock = try_lock_file(folder / "recording.lock");
  if (!lock) {
    return fail(Code::usage, "this device is being recorded already", "tapsight record-video stop");
  }
  TRY(write_file(marker_path(folder), output.string()));
  return lock;
}

Reply background_recording(const Path& output, Millis limit) {
  return {fmt::format("recording to {}, for up to {:g} s; end it with: tapsight record-video stop",
                      display_path(output), seconds(limit)),
          {{"path", output}}};
}

/// Records in a detached process, so that the recorder is stopped cleanly even if this process is killed.
Result<Reply> record_natively(const Recorder& recorder, const std::string& device, const Path& folder,
                              const Path& output, Millis limit, bool background, Host& host) {
  Fd lock = TRY(lock_recording(folder, output));
  const Path log_path = folder / "recording.log";
  TRY(write_file(log_path, ""));
  Pipe status_pipe = TRY(make_pipe());
  TRY(fork_detached({-1, status_pipe.write.get(), -1, lock.get()}, [&] {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    Instant end;
    const auto on_start = [&] {
      end = after(limit);
      write_all(STDOUT_FILENO, "!", after(1s));
    };
    const auto should_continue = [&] {
      return !passed(end) && access(marker_path(folder).c_str(), F_OK) == 0 && is_in_use(device, folder);
    };
    const Result<> recorded = recorder.record(output, folder / "recorder.log", on_start, should_continue);
    return recorded || write_file(log_path, recorded.error().message) ? 0 : 1;
  }));
  status_pipe.write.close();
  std::string status_byte;
  const bool started = read_exactly(status_pipe.read.get(), 1, status_byte, after(k_encoder_timeout)) == Io::done;
  if (started && background) {
    return background_recording(output, limit);
  }
  // The recorder writes nothing more, so these reads wait for it to exit.
  read_exactly(status_pipe.read.get(), 1, status_byte, after(started ? limit : 0ms), &host.cancel());
  remove_path(marker_path(folder));
  read_exactly(status_pipe.read.get(), 1, status_byte, after(k_encoder_timeout));
  return started ? recording_outcome(output, log_path)
                 : fail(Code::device_unavailable, read_file(log_path, size_t{1} << 20U).value_or(""),
                        recorder.start_hint + "; with --fps, ffmpeg records instead");
}

Result<bool> is_portrait(const std::string& device, Host& host) {
  return TRY(host.run_parsed({"orientation", {}, {{"--device", {device}}}})).data["orientation"] == "portrait";
}

Result<Reply> record(Arguments& arguments, Host& host) {
  const bool background = arguments.verb->name == "start";
  VideoSettings settings = TRY(read_video_settings(arguments, host));
  const Millis limit = arguments.time("--duration");
  const double scale = arguments.number("--scale");
  const std::string device = TRY(host.chosen_device(arguments));
  const Backend& backend = *TRY(backend_of(device));
  if (const std::optional<Recorder> recorder = backend.recorder == nullptr ? std::nullopt : backend.recorder(device);
      recorder && !settings.gif && !arguments.has("--fps") && !arguments.has("--quality") && scale == 1 &&
      (TRY(is_portrait(device, host)) || !find_ffmpeg())) {
    return record_natively(*recorder, device, TRY(host.device_folder(device)), settings.output, limit, background,
                           host);
  }
  const Path ffmpeg = TRY(find_ffmpeg());
  FrameSource source = TRY(start_frame_capture(arguments, host));
  const Size size = size_of(source.frame).value_or(Size{});
  settings.size = {rounded(size.width * scale), rounded(size.height * scale)};

  const Fd lock = TRY(lock_recording(source.folder, settings.output));
  const Path log_path = source.folder / "recording.log";
  const Fd log = open_file(log_path, O_WRONLY | O_CREAT | O_TRUNC);

  Pipe frames = TRY(make_pipe());
  const pid_t encoder =
      TRY(spawn({encoder_arguments(ffmpeg, settings), {frames.read.get(), -1, log.get(), lock.get()}}));
  frames.read.close();
  const auto has_marker = [&] { return access(marker_path(source.folder).c_str(), F_OK) == 0; };
  if (background) {
    TRY(fork_detached({-1, frames.write.get(), -1, source.screencast_lock.get()}, [&] {
      std::construct_at(&cancel_on_signals());  // Recreated, since the fork has closed the pipe inside it.
      send_frames(source, STDOUT_FILENO, settings.frames_per_second, limit, has_marker);
      return 0;
    }));
    return background_recording(settings.output, limit);
  }
  send_frames(source, frames.write.get(), settings.frames_per_second, limit,
              [&, &cancel = host.cancel()] { return has_marker() && !cancel.raised(); });
  frames.write.close();
  source.screencast_lock.close();
  remove_path(marker_path(source.folder));
  if (wait_for_exit(encoder, after(k_encoder_timeout)) != 0) {
    write_all(log.get(), " The encoder failed or did not finish.", after(1s));
  }
  return recording_outcome(settings.output, log_path);
}

Options recording_options() {
  return {{"--output", "PATH", "An .mp4 or .gif file, or a folder"},
          choice_option("--format", "NAME", "mp4 or gif", {"mp4", "gif"}),
          time_option("--duration", "Stop after this long ({})", 10min, k_max_video_time),
          number_option("--fps", "COUNT", "Frames per second ({}; 10 for a GIF)", {30, 1, 60}),
          scale_option(),
          number_option("--quality", "1-100", "The quality of an MP4 ({})", {80, 1, 100})};
}

const RegisterVerb record_video_verb([] {
  return Verb{.name = "record-video",
              .family = Family::record,
              .summary = "Record an MP4 or a GIF, for people to watch",
              .details =
                  "Without a verb it records until --duration is up or a signal comes. It needs ffmpeg, except for a "
                  "simulator's plain MP4.",
              .examples = {"record-video start --output demo.gif"},
              .options = recording_options(),
              .plan = plan_frame_capture,
              .run_in_client = record,
              .subverbs = {{.name = "start",
                            .summary = "Record in the background, while other commands run",
                            .options = recording_options(),
                            .plan = plan_frame_capture,
                            .run_in_client = record},
                           {.name = "stop", .summary = "Finish the file", .run_in_client = stop_recording}}};
});

}  // namespace
}  // namespace tapsight
