#include "commands/acting.hpp"
#include "commands/table.hpp"
#include "commands/targets.hpp"
#include "engine/aim.hpp"
#include "engine/back.hpp"
#include "engine/choose.hpp"
#include "gesture/paths.hpp"

namespace tapsight {
namespace {

Result<Work> touch_on_target(Arguments& arguments, std::function<TouchPath(const Found&)> path_for) {
  const Target target = TRY(take_target(arguments));
  const Millis wait = TRY(read_target_wait(arguments));
  return action(arguments, [target, wait, path_for = std::move(path_for)](Session& session) -> Result<Reply> {
    const Found found = TRY(aim(session, target, {.wait = wait}));
    TRY(session.touch(path_for(found)));
    const std::string note =
        found.node().options.empty()
            ? ""
            : fmt::format("its list opens outside the screen; use select with one of {}", option_list(found.node()));
    return Reply{note, rounded_json(found.entry.tap)};
  });
}

Result<Work> plan_press(Arguments& arguments, Millis usual) {
  const Millis hold = TRY(arguments.duration("--duration", usual, k_longest_gesture));
  const bool two = TRY(arguments.number("--fingers", 1, 1, 2)) > 1;
  TRY(two ? Result<>() : arguments.refuse({"--finger-distance", "--second-finger"}, "to one finger"));
  const double gap = TRY(arguments.number("--finger-distance", 0, 1, 1e4));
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

Result<Work> plan_double_tap(Arguments& arguments) {
  return touch_on_target(arguments, [](const Found& found) { return double_tap_path(found.entry.tap); });
}

Result<Work> plan_button(Arguments& arguments) {
  std::vector<std::string> names;
  std::ranges::transform(k_key_names, std::back_inserter(names),
                         [](const KeyName& key) { return std::string(key.name); });
  const Key key = k_key_names.at(TRY(arguments.need_choice("a NAME", names))).key;
  return action(arguments, [key](Session& session) {
    return (key == Key::back ? go_back(session) : session.press(key)).map([] { return Reply{}; });
  });
}

}  // namespace

std::vector<Command> touch_commands() {
  const Options aimed = joined({aiming_options(), answer_options()});
  const Options fingers = {
      {"--fingers", "COUNT", "1 or 2"}, unlisted("--finger-distance", "LENGTH"), unlisted("--second-finger", "X,Y")};
  return {
      {.name = "tap",
       .synopsis = "TARGET",
       .summary = "Tap an element or a point",
       .details = "The target is found on the live screen first, and scrolled clear if it is out of view. One that is "
                  "gone,\ncovered, disabled, ambiguous or changed since you saw it is refused, and nothing is sent.",
       .options = joined({{{"--duration", "TIME", "How long the finger stays down (50ms)"}}, fingers, aimed}),
       .plan = [](Arguments& arguments) { return plan_press(arguments, k_tap_time); },
       .acts = true},
      {.name = "double-tap",
       .synopsis = "TARGET",
       .summary = "Tap twice, quickly",
       .options = aimed,
       .plan = plan_double_tap,
       .acts = true},
      {.name = "long-press",
       .synopsis = "TARGET",
       .summary = "Touch and hold",
       .options = joined({{{"--duration", "TIME", "How long the finger stays down (800ms)"}}, fingers, aimed}),
       .plan = [](Arguments& arguments) { return plan_press(arguments, 800ms); },
       .acts = true},
      {.name = "button",
       .synopsis = "NAME",
       .summary = "Press back, home, enter, tab, escape, backspace or an arrow",
       .details = "The arrows are up, down, left and right; there are also delete, first, last, page-up and page-down. "
                  "A device\nthat has them takes lock and recents. On iOS, and in a page with no history of its own, "
                  "back taps the\nscreen's back button.",
       .options = answer_options(),
       .plan = plan_button,
       .acts = true},
  };
}

}  // namespace tapsight
