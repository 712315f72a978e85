#include "engine/act/aim.hpp"
#include "gesture/paths.hpp"
#include "verbs/common/motion.hpp"

namespace tapsight {
namespace {

Result<Work> plan_drag(Arguments& arguments) {
  const Target from = TRY(take_target(arguments));
  const Target to = TRY(parse_target(TRY(arguments.require_word("a second target, to drag to"))));
  const Millis hold = arguments.time("--hold");
  const Millis duration = read_travel_time(arguments);
  const Millis wait = arguments.time("--wait-timeout");
  const Pace pace = TRY(Pace::from(arguments));
  return action(arguments, [from, to, hold, duration, wait, pace](Session& session) -> Result<Reply> {
    const Point start = TRY(aim(session, from, {.wait = wait})).entry.tap;
    const Point end = TRY(visible_tap_point(session, to));
    TRY(session.touch(drag_path(start, end, hold, pace.time_for((end - start).length()).value_or(duration))));
    return Reply{};
  });
}

const RegisterVerb drag_verb([] {
  return Verb{
      .name = "drag",
      .family = Family::act,
      .words = {{"FROM", Type::target}, {"TO", Type::target}},
      .summary = "Hold, move to another target, and let go",
      .details = "Both are targets, and must be in view together. The finger rests before it lifts, so nothing coasts.",
      .examples = {"drag @5 @9"},
      .options = joined({{time_option("--hold", "How long to hold first, to pick it up ({}); 0 for a slider", 600ms,
                                      k_max_gesture_time),
                          travel_option("How long the finger travels ({})", 500ms), speed_option()},
                         aiming_options()}),
      .traits = {Trait::sends_input},
      .plan = plan_drag};
});

}  // namespace
}  // namespace tapsight
