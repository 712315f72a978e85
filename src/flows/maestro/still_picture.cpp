#include "flows/maestro/still_picture.hpp"

#include "engine/session.hpp"
#include "picture/codecs.hpp"
#include "picture/compare.hpp"

namespace tapsight {
namespace {

constexpr Millis k_time_between_pictures = 100ms;

/// Maestro's threshold, 0.005%.
constexpr double k_max_changed_share = 0.00005;

Result<bool> compare_two_pictures(Session& session, const Nothing& /*input*/) {
  const Result<std::string> first = session.device().capture(false, session.cancel());
  if (!first && !session.cancel().raised()) {
    return true;  // A page's dialog has no picture, for example. A lost device fails the next step.
  }
  TRY(session.pause(k_time_between_pictures));
  const Image after = TRY(decode_image(TRY(session.device().capture(false, session.cancel()))));
  const Image before = TRY(decode_image(TRY(first)));
  return before.size == after.size && compare_images(before, after, 4).share <= k_max_changed_share;
}

}  // namespace

const Procedure<Nothing, bool> is_picture_still("is-picture-still", compare_two_pictures,
                                                {Trait::leaves_notices_queued});

}  // namespace tapsight
