#include "base/text.hpp"
#include "gesture/paths.hpp"
#include "verbs/common/motion.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_fingers = 5;

Result<Work> plan_multi_touch(Arguments& arguments) {
  std::vector<PointWithUnits> points;
  while (const std::optional<std::string> word = arguments.take_word()) {
    const std::optional<PointWithUnits> point = parse_point(*word);
    if (!point) {
      return arguments.misuse(quote(*word) + " is not a point, such as 120,300");
    }
    points.push_back(*point);
  }
  if (points.size() < 4 || points.size() % 2 != 0 || points.size() > 2 * k_max_fingers) {
    return arguments.misuse(
        fmt::format("multi-touch needs a start and an end for each of 2 to {} fingers", k_max_fingers));
  }
  const Millis duration = read_travel_time(arguments);
  const int steps = rounded(arguments.given_number("--steps").value_or(smooth_steps(duration)));
  return action(arguments, [points, duration, steps](Session& session) -> Result<Reply> {
    const Tree tree = TRY(session.look({.max_wait = k_aim_timeout})).screen.tree;
    std::vector<std::pair<Point, Point>> lines;
    for (size_t i = 0; i < points.size(); i += 2) {
      lines.emplace_back(points[i].in_units(tree), points[i + 1].in_units(tree));
    }
    TRY(session.touch(lines_path(lines, duration, steps)));
    return Reply{};
  });
}

const RegisterVerb multi_touch_verb([] {
  return Verb{
      .name = "multi-touch",
      .family = Family::act,
      .words = {{"X,Y X,Y ...", Type::target}},
      .summary = "Move several fingers, each from one point to the next",
      .examples = {"multi-touch 150,400 50,400 250,400 350,400"},
      .options = joined({{travel_option("How long the fingers travel ({})", 500ms), steps_option()}, answer_options()}),
      .traits = {Trait::sends_input},
      .plan = plan_multi_touch};
});

}  // namespace
}  // namespace tapsight
