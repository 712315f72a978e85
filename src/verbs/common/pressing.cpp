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
    const bool is_toggle = found.node().checked != Tristate::none && path.duration() == k_tap_time;
    if (target.kind != Target::Kind::point && (is_toggle || found.entry.role == Role::text_field)) {
      session.effects().widget = found.entry.uid;
      session.effects().was_checked = found.node().checked;
      session.effects().effect = is_toggle ? CommandEffects::Effect::toggled : CommandEffects::Effect::focused;
    }
    if (session.effects().effect == CommandEffects::Effect::focused && path.duration() == k_tap_time) {
      session.edit_record().tapped_field = found.entry.uid;
    }
    const std::string note =
        found.node().options.empty()
            ? ""
            : fmt::format("its list opens outside the screen; use select with one of {}", option_list(found.node()));
    return Reply{note, rounded_json(found.entry.tap)};
  });
}

Options press_options(Millis default_duration) {
  return joined(
      {{time_option("--duration", "How long the finger stays down ({})", default_duration, k_max_gesture_time),
        number_option("--fingers", "COUNT", "1 or 2", {1, 1, 2}),
        {"--second-at", "X,Y", "Where the second finger goes; +70,0 is an offset from the first"}},
       aiming_options()});
}

Result<Work> plan_press(Arguments& arguments) {
  const Millis hold = arguments.time("--duration");
  if (arguments.number("--fingers") == 1) {
    TRY(arguments.refuse({"--second-at"}, "to one finger"));
    return touch_on_target(arguments, [hold](const Found& found) { return press_path({found.entry.tap}, hold); });
  }
  const std::optional<PointWithUnits> second = parse_point(arguments.text("--second-at"));
  if (arguments.has("--second-at") && !second) {
    return arguments.misuse("the second finger's place is not a point");
  }
  const bool is_offset = arguments.text("--second-at").starts_with('+');
  return touch_on_target(arguments, [hold, second, is_offset](const Found& found) {
    const Point first = found.entry.tap;
    if (!second) {
      return two_finger_path(first, found.place().visible.width, hold);
    }
    const Point second_point = second->in_units(found.view.screen.tree);
    return press_path({first, is_offset ? first + second_point : second_point}, hold);
  });
}

}  // namespace tapsight
