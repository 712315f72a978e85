#include "engine/act/aim.hpp"
#include "gesture/paths.hpp"
#include "verbs/common/motion.hpp"

namespace tapsight {
namespace {

/// A longer wait for the screen to be idle would keep the finger down for longer than was asked.
constexpr Millis k_wait_with_finger_down = 100ms;

struct TouchCommand {
  std::optional<Target> target;
  bool down = false;
  bool up = false;
  Millis duration;
  Millis expiry;
  Millis wait;
};

Result<Reply> move_finger(Session& session, const TouchCommand& command) {
  const std::optional<Point> held = session.held_finger();
  if (!command.down && !held) {
    return fail(Code::not_found, "no finger is down", "tapsight touch TARGET --down");
  }
  TouchPath path;
  if (command.down) {
    session.abandon_held_finger("another touch began");
    path = press_path({TRY(aim(session, *command.target, {.wait = command.wait})).entry.tap},
                      command.up ? command.duration : 0ms);
  } else if (command.target) {
    path = drag_path(*held, TRY(visible_tap_point(session, *command.target)), 0ms, command.duration);
  } else {
    path = press_path({*held}, 0ms);
  }
  path.lands = command.down;
  path.lifts = command.up;
  TRY(session.touch(path, command.expiry));
  const Point end_point = path.strokes[0].back().point;
  return Reply{command.up ? ""
                          : fmt::format("finger down at {},{} for up to {:g} s", rounded(end_point.x),
                                        rounded(end_point.y), seconds(command.expiry)),
               rounded_json(end_point)};
}

Result<Work> plan_touch(Arguments& arguments) {
  TouchCommand command{.down = arguments.has("--down"), .up = arguments.has("--up")};
  const bool only_lifts = command.up && !command.down;
  command.target = only_lifts ? TRY(take_optional_target(arguments)) : TRY(take_target(arguments));
  command.duration = command.down && !arguments.has("--duration") ? 100ms : read_travel_time(arguments);
  command.expiry = arguments.time("--expire");
  command.wait = arguments.time("--wait-timeout");
  return action(
      arguments, [command](Session& session) { return move_finger(session, command); },
      command.up ? k_settle_timeout : k_wait_with_finger_down);
}

Result<Reply> run_touch(Arguments& arguments, Host& host) {
  if (!host.has_daemons() && !(arguments.has("--down") && arguments.has("--up"))) {
    return fail(Code::unsupported, "only a daemon can keep a finger down between commands",
                "use drag or long-press, or unset TAPSIGHT_NO_DAEMON");
  }
  return host.on_device(arguments);
}

const RegisterVerb touch_verb([] {
  return Verb{.name = "touch",
              .family = Family::act,
              .words = {{"[TARGET]", Type::target}},
              .summary = "Keep a finger down across commands, with --down and --up",
              .details =
                  "While it is down, touch TARGET moves it there, and touch TARGET --up moves it and lifts it.\nA "
                  "finger that is left down is cancelled, without a click.",
              .examples = {"touch @5 --down", "touch 200,600 --up"},
              .options = joined({{{"--down", "", "Put the finger down"},
                                  {"--up", "", "Lift it"},
                                  travel_option("How long a move takes ({}), or a --down --up (100ms)", 300ms),
                                  time_option("--expire", "How long it may stay down ({})", 30s)},
                                 aiming_options()}),
              .traits = {Trait::sends_input},
              .plan = plan_touch,
              .run_in_client = run_touch};
});

}  // namespace
}  // namespace tapsight
