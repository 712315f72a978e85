#include "verbs/spec/filmed_work.hpp"

#include "base/text.hpp"
#include "engine/look/screencast.hpp"
#include "engine/session.hpp"
#include "picture/codecs.hpp"
#include "picture/compare.hpp"
#include "picture/strip.hpp"
#include "picture/tokens.hpp"
#include "verbs/spec/numbered_files.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_strip_frames = 6;

/// Allows for what JPEG and scaling do to a picture.
bool look_alike(const Image& frame, const Image& screenshot) {
  constexpr int k_tolerance = 48;
  const Image scaled = resample(screenshot, screenshot.bounds(), frame.size);
  return compare_images(frame, scaled, k_tolerance).share < 0.002;
}

/// A screencast lags behind the screen, so the last frame is a screenshot. If the film already ends with the same
/// picture, that frame's time is kept.
void end_with_screenshot(std::vector<StripFrame>& frames, Image screenshot, Millis time) {
  if (look_alike(frames.back().image, screenshot) && frames.size() > 1) {
    frames.back().image = std::move(screenshot);
    return;
  }
  if (frames.size() == k_max_strip_frames) {
    frames.pop_back();
  }
  frames.push_back({time, std::move(screenshot)});
}

Result<std::vector<StripFrame>> strip_frames(Session& session, const std::vector<Film::Frame>& film) {
  if (film.empty()) {
    return fail(Code::device_unavailable, "the device sent no frames");
  }
  const auto since_start = [&](Instant time) { return std::chrono::round<Millis>(time - film[0].time); };
  const Millis end = since_start(Clock::now());
  const Result<Image> screenshot = session.device().capture(false, session.cancel()).and_then(decode_image);
  std::vector<StripFrame> frames;
  frames.reserve(k_max_strip_frames);
  for (const Film::Frame& frame : film) {
    frames.push_back({since_start(frame.time), shrunk_for_strip(TRY(decode_image(frame.jpeg)))});
  }
  if (screenshot) {
    end_with_screenshot(frames, shrunk_for_strip(*screenshot), end);
  }
  return frames;
}

Result<Reply> write_strip(Session& session, const std::vector<Film::Frame>& film) {
  const std::vector<StripFrame> frames = TRY(strip_frames(session, film));
  const Image strip = draw_strip(frames);
  const Path path = next_output_path(session.folder(), "strip", ".jpg");
  TRY(write_file(path, TRY(encode_image(strip, ImageFormat::jpeg))));
  std::vector<int64_t> times;
  times.reserve(frames.size());
  for (const StripFrame& frame : frames) {
    times.push_back(frame.time.count());
  }
  const int tokens = image_tokens(strip.size, k_claude_pricing);
  return Reply{
      fmt::format("strip {}: frames at {} ms, about {} tokens", display_path(path), fmt::join(times, ", "), tokens),
      {{"strip", {{"path", path}, {"milliseconds", times}, {"tokens", tokens}}}}};
}

}  // namespace

Work with_strip(Work work, bool waits_for_idle) {
  return [work = std::move(work), waits_for_idle](Session& session) -> Result<Reply> {
    const Fd viewer = TRY(join_screencast(session.folder()));
    TRY(session.ensure_screencast());
    session.film().start();
    Result<Reply> reply = work(session);
    if (reply && waits_for_idle && flag_at(reply->data, "settled")) {
      std::ignore = session.look({.for_screenshot = true});  // An answer does not wait for a cosmetic animation.
      session.mark_changes_known(nullptr);                   // The caller is not shown what that look found.
    }
    const std::vector<Film::Frame> film = session.film().finish(k_max_strip_frames);
    if (!reply) {
      return reply;
    }
    // The action is done, so it must not look as if it had failed.
    const Result<Reply> strip = write_strip(session, film);
    append_line(reply->text, strip ? strip->text : "no strip: " + strip.error().message);
    if (reply->data.contains("outline")) {
      reply->data["outline"] = reply->text;
    }
    if (strip) {
      reply->data.update(strip->data);
    }
    return reply;
  };
}

}  // namespace tapsight
