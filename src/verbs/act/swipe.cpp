#include "engine/act/aim.hpp"
#include "gesture/paths.hpp"
#include "verbs/common/motion.hpp"

namespace tapsight {
namespace {

/// A swipe keeps clear of the edges, where the system has gestures of its own.
constexpr double k_swipeable_fraction = 0.9;

Result<Reply> swipe_between(Session& session, Point from, Point to, Millis default_duration, const Pace& pace) {
  const double length = (to - from).length();
  const Millis duration = pace.time_for(length).value_or(default_duration);
  TRY(session.touch(lines_path({{from, to}}, duration, pace.steps_for(length).value_or(smooth_steps(duration)))));
  return Reply{
      "",
      {{"coordinates",
        {{"startX", rounded(from.x)}, {"startY", rounded(from.y)}, {"endX", rounded(to.x)}, {"endY", rounded(to.y)}}}}};
}

Result<Work> plan_swipe(Arguments& arguments) {
  const Millis duration = read_travel_time(arguments);
  const Pace pace = TRY(Pace::from(arguments));
  if (const std::optional<PointWithUnits> from =
          arguments.words.empty() ? std::nullopt : parse_point(arguments.words[0])) {
    TRY(arguments.refuse({"--in"}, "to a swipe between two points"));
    arguments.take_word();
    const std::optional<PointWithUnits> to = parse_point(arguments.take_word().value_or(""));
    if (!to || (to->x.amount == from->x.amount && to->y.amount == from->y.amount)) {
      return arguments.misuse("swipe needs a second, different point, such as 200,300");
    }
    return action(arguments, [from = *from, to = *to, duration, pace](Session& session) -> Result<Reply> {
      const Tree tree = TRY(session.look({.max_wait = k_aim_timeout})).screen.tree;
      return swipe_between(session, from.in_units(tree), to.in_units(tree), duration, pace);
    });
  }
  const Direction direction = TRY(take_direction(arguments));
  const std::optional<Target> inside = TRY(target_in_option(arguments, "--in"));
  return action(arguments, [direction, inside, duration, pace](Session& session) -> Result<Reply> {
    const GestureArea found = TRY(find_gesture_area(session, inside));
    const Tree& tree = found.view.screen.tree;
    const double extent = std::max(found.area.extent(direction.axis), tree.screen.short_side() / 2);
    const double distance = direction.length_or(extent * 0.6, tree, extent * k_swipeable_fraction);
    // The swipe starts on the target even if the distance is longer than the target.
    const double start_offset = std::min(distance, found.area.extent(direction.axis) * k_swipeable_fraction) / 2;
    const Point from = found.centre - on_axis(direction.axis, direction.sign * start_offset);
    return swipe_between(session, from, from + on_axis(direction.axis, direction.sign * distance), duration, pace);
  });
}

const RegisterVerb swipe_verb([] {
  return Verb{.name = "swipe",
              .family = Family::act,
              .help_order = 7,
              .words = {{"DIRECTION [DISTANCE] | X,Y X,Y", Type::target}},
              .summary = "Flick a finger: swipe left shows the next page",
              .details = "The DIRECTION is the finger's. Content may coast on; a short --duration makes a hard fling.",
              .examples = {"swipe left --in @4", "swipe 300,400 60,400"},
              .options = joined(
                  {{target_option("--in", "Swipe across this element"),
                    travel_option("How long the finger travels ({})", 300ms), speed_option(), step_length_option()},
                   answer_options()}),
              .traits = {Trait::sends_input},
              .plan = plan_swipe};
});

}  // namespace
}  // namespace tapsight
