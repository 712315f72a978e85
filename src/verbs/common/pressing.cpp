#include "verbs/common/pressing.hpp"

#include "engine/widgets/choose.hpp"
#include "gesture/paths.hpp"

namespace tapsight {

Result<Work> touch_on_target(Arguments& arguments, std::function<TouchPath(const Found&)> path_for) {
  const Target target = TRY(take_target(arguments));
  const Millis wait = arguments.time("--wait-timeout");
  return action(arguments, [target, wait, path_for = std::move(path_for)](Session& session) -> Result<Reply> {
    const Found found = TRY(aim(session, target, {.wait = wait}));
    const TouchPath path = path_for(found);
    TRY(session.touch(path));
    const bool is_box = found.node().checked != Tristate::none && path.duration() == k_tap_time;
    if (target.kind != Target::Kind::point && (is_box || found.entry.role == Role::text_field)) {
      session.facts().widget = found.entry.uid;
      session.facts().effect = is_box ? StepFacts::Effect::toggled : StepFacts::Effect::focused;
    }
    const std::string note =
        found.node().options.empty()
            ? ""
            : fmt::format("its list opens outside the screen; use select with one of {}", option_list(found.node()));
    return Reply{note, rounded_json(found.entry.tap)};
  });
}

Options press_options(Millis usual) {
  return joined(
      {{time_option("--duration", "How long the finger stays down ({})", usual, k_longest_gesture),
        number_option("--fingers", "COUNT", "1 or 2", {1, 1, 2}),
        unlisted(number_option("--finger-distance", "LENGTH", "", {0, 1, 1e4})), unlisted({"--second-finger", "X,Y"})},
       aiming_options()});
}

Result<Work> plan_press(Arguments& arguments) {
  const Millis hold = arguments.time("--duration");
  const bool two = arguments.number("--fingers") > 1;
  TRY(two ? Result<>() : arguments.refuse({"--finger-distance", "--second-finger"}, "to one finger"));
  const double gap = arguments.number("--finger-distance");
  const std::optional<TypedPoint> second = parse_point(arguments.text("--second-finger"));
  if (arguments.has("--second-finger") && !second) {
    return arguments.misuse("the second finger's place is not a point");
  }
  return touch_on_target(arguments, [hold, two, gap, second](const Found& found) {
    const Point at = found.entry.tap;
    return second    ? press_path({at, second->in_units(found.view.screen.tree)}, hold)
           : gap > 0 ? press_path({at, at + Point{gap, 0}}, hold)
           : two     ? two_finger_path(at, found.place().visible.width, hold)
                     : press_path({at}, hold);
  });
}

}  // namespace tapsight
