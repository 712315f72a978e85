#include "base/text.hpp"
#include "commands/pace.hpp"
#include "commands/table.hpp"
#include "commands/targets.hpp"
#include "engine/aim.hpp"
#include "gesture/paths.hpp"
#include "gesture/presets.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_fingers = 5;

Result<Millis> read_travel_time(const Arguments& arguments, Millis usual) {
  return std::max(16ms, TRY(arguments.duration("--duration", usual, k_longest_gesture)));
}

Result<std::optional<double>> optional_number(const Arguments& arguments, const std::string& option, double least,
                                              double most) {
  return arguments.has(option) ? std::optional(TRY(arguments.number(option, 0, least, most))) : std::nullopt;
}

Result<Tuning> read_tuning(const Arguments& arguments, const Preset& preset) {
  using Kind = Preset::Kind;
  const std::string where = fmt::format("to {}", preset.name);
  TRY(preset.kind == Kind::pinch ? Result<>() : arguments.refuse({"--scale"}, where));
  TRY(preset.kind == Kind::rotation ? Result<>() : arguments.refuse({"--angle"}, where));
  TRY(preset.kind == Kind::pinch || preset.kind == Kind::rotation ? Result<>() : arguments.refuse({"--radius"}, where));
  TRY(preset.kind == Kind::two_fingers ? arguments.refuse({"--steps", "--speed", "--delta"}, where) : Result<>());
  Tuning tuning;
  tuning.duration = arguments.has("--duration") ? std::optional(TRY(read_travel_time(arguments, 0ms))) : std::nullopt;
  tuning.steps = TRY(optional_number(arguments, "--steps", 1, 1000));
  tuning.radius = TRY(optional_number(arguments, "--radius", 1, 2000));
  // pinch-out spreads the fingers and pinch-in closes them, whatever the scale.
  tuning.amount =
      TRY(preset.kind == Kind::rotation
              ? optional_number(arguments, "--angle", -720, 720)
              : optional_number(arguments, "--scale", preset.amount > 1 ? 1 : 0.01, preset.amount > 1 ? 10 : 1));
  return tuning;
}

Result<Work> plan_gesture(Arguments& arguments) {
  std::vector<std::string> names;
  std::ranges::transform(gesture_presets(), std::back_inserter(names),
                         [](const Preset& preset) { return std::string(preset.name); });
  const Preset preset = gesture_presets()[TRY(arguments.need_choice("a NAME", names))];
  const std::optional<Target> target = TRY(take_optional_target(arguments));
  const Tuning tuning = TRY(read_tuning(arguments, preset));
  const Millis wait = TRY(read_target_wait(arguments));
  const Pace pace = TRY(Pace::from(arguments));
  const Point canvas{TRY(arguments.number("--screen-width", 0, 1, 1e4)),
                     TRY(arguments.number("--screen-height", 0, 1, 1e4))};
  return action(arguments, [preset, target, tuning, wait, pace, canvas](Session& session) -> Result<Reply> {
    const Stage stage = TRY(find_stage(session, target, wait));
    Rect screen = stage.view.screen.tree.screen;
    screen.width = canvas.x > 0 ? canvas.x : screen.width;
    screen.height = canvas.y > 0 ? canvas.y : screen.height;
    const Rect area = target ? stage.area : screen;
    const double length = stroke_length(preset_path(preset, tuning, area, screen).strokes[0]);
    Tuning paced = tuning;
    paced.duration = pace.speed > 0 ? pace.time_for(length) : tuning.duration;
    paced.steps = pace.step > 0 ? pace.steps_for(length) : tuning.steps;
    Result<> played = session.touch(preset_path(preset, paced, area, screen));
    if (!played && played.error().code == Code::usage && preset.amount != 0) {
      played.error().hint = "give a smaller --radius, or bring the target nearer the middle";
    }
    return played.map([] { return Reply{}; });
  });
}

Result<Work> plan_drag(Arguments& arguments) {
  const Target from = TRY(take_target(arguments));
  const Target to = TRY(parse_target(TRY(arguments.need_word("a second target, to drag to"))));
  const Millis hold = TRY(arguments.duration("--hold", 600ms, k_longest_gesture));
  const Millis duration = TRY(read_travel_time(arguments, 500ms));
  const Millis wait = TRY(read_target_wait(arguments));
  const Pace pace = TRY(Pace::from(arguments));
  return action(arguments, [from, to, hold, duration, wait, pace](Session& session) -> Result<Reply> {
    const Point start = TRY(aim(session, from, {.wait = wait})).entry.tap;
    const Point end = TRY(point_in_view(session, to));
    TRY(session.touch(drag_path(start, end, hold, pace.time_for((end - start).length()).value_or(duration))));
    return Reply{};
  });
}

Result<Work> plan_multi_touch(Arguments& arguments) {
  std::vector<TypedPoint> points;
  while (const std::optional<std::string> word = arguments.take_word()) {
    const std::optional<TypedPoint> point = parse_point(*word);
    if (!point) {
      return arguments.misuse(quote(*word) + " is not a point, such as 120,300");
    }
    points.push_back(*point);
  }
  if (points.size() < 4 || points.size() % 2 != 0 || points.size() > 2 * k_most_fingers) {
    return arguments.misuse(
        fmt::format("multi-touch needs a start and an end for each of 2 to {} fingers", k_most_fingers));
  }
  const Millis duration = TRY(read_travel_time(arguments, 500ms));
  const int steps = rounded(TRY(arguments.number("--steps", smooth_steps(duration), 1, 1000)));
  return action(arguments, [points, duration, steps](Session& session) -> Result<Reply> {
    const Tree tree = TRY(session.look({.patience = k_aiming_time})).screen.tree;
    std::vector<std::pair<Point, Point>> lines;
    for (size_t i = 0; i < points.size(); i += 2) {
      lines.emplace_back(points[i].in_units(tree), points[i + 1].in_units(tree));
    }
    TRY(session.touch(lines_path(lines, duration, steps)));
    return Reply{};
  });
}

struct FingerOrder {
  std::optional<Target> target;
  bool down = false;
  bool up = false;
  Millis duration;
  Millis expiry;
  Millis wait;
};

Result<Reply> move_finger(Session& session, const FingerOrder& order) {
  const std::optional<Point> held = session.held_finger();
  if (!order.down && !held) {
    return fail(Code::not_found, "no finger is down", "tapsight touch TARGET --down");
  }
  TouchPath path;
  if (order.down) {
    session.abandon_held_finger("another touch began");
    path =
        press_path({TRY(aim(session, *order.target, {.wait = order.wait})).entry.tap}, order.up ? order.duration : 0ms);
  } else if (order.target) {
    path = drag_path(*held, TRY(point_in_view(session, *order.target)), 0ms, order.duration);
  } else {
    path = press_path({*held}, 0ms);
  }
  path.lands = order.down;
  path.lifts = order.up;
  TRY(session.touch(path, order.expiry));
  const Point at = path.strokes[0].back().point;
  return Reply{order.up ? ""
                        : fmt::format("finger down at {},{} for up to {:g} s", rounded(at.x), rounded(at.y),
                                      seconds(order.expiry)),
               rounded_json(at)};
}

Result<Work> plan_touch(Arguments& arguments) {
  FingerOrder order{.down = arguments.has("--down"), .up = arguments.has("--up")};
  order.target = order.up && !order.down ? TRY(take_optional_target(arguments)) : TRY(take_target(arguments));
  order.duration = TRY(read_travel_time(arguments, order.down ? 100ms : 300ms));
  order.expiry = TRY(arguments.duration("--expire", 30s, k_longest_wait));
  order.wait = TRY(read_target_wait(arguments));
  return action(arguments, [order](Session& session) { return move_finger(session, order); });
}

Result<Reply> run_touch(Arguments& arguments, Host& host) {
  if (!host.has_daemons() && !(arguments.has("--down") && arguments.has("--up"))) {
    return fail(Code::unsupported, "only a daemon can keep a finger down between commands",
                "use drag or long-press, or unset TAPSIGHT_NO_DAEMON");
  }
  return host.on_device(arguments);
}

}  // namespace

std::vector<Command> gesture_commands() {
  const Options aimed = joined({aiming_options(), answer_options()});
  const Option steps{"--steps", "COUNT", "How many moves make up the path"};
  return {
      {.name = "drag",
       .synopsis = "FROM TO",
       .summary = "Hold, move to another target, and let go",
       .details =
           "Both are targets, and must be in view together. The finger rests before it lifts, so nothing coasts.",
       .options = joined({{{"--hold", "TIME", "How long to hold first, to pick it up (600ms); 0 for a slider"},
                           {"--duration", "TIME", "How long the finger travels (500ms)"},
                           k_speed_option},
                          aimed}),
       .plan = plan_drag,
       .acts = true},
      {.name = "gesture",
       .synopsis = "NAME [TARGET]",
       .summary = "Pinch, rotate, fling, or swipe from an edge",
       .details = "It plays on the screen, on a target, or around a point. Directions are the finger's. The names:\n"
                  "  pinch-out (zooms in), pinch-in, rotate-cw, rotate-ccw, two-finger-tap, two-finger-long-press,\n"
                  "  fling-up|down|left|right, scroll-up|down|left|right, swipe-from-left|right|top|bottom-edge\n"
                  "A zoom or a turn may leave the outline as it was: see it with screenshot --compare.",
       .options = joined({{{"--scale", "RATIO", "How a pinch changes the fingers' distance (2 for out, 0.5 for in)"},
                           {"--angle", "DEGREES", "How far a rotation turns (90)"},
                           {"--radius", "LENGTH", "Half the fingers' distance at the start (80 on a phone)"},
                           {"--duration", "TIME", "How long it takes"},
                           k_speed_option,
                           unlisted("--delta", "LENGTH"),
                           unlisted("--screen-width", "LENGTH"),
                           unlisted("--screen-height", "LENGTH"),
                           steps},
                          aimed}),
       .plan = plan_gesture,
       .acts = true},
      {.name = "multi-touch",
       .synopsis = "X,Y X,Y ...",
       .summary = "Move several fingers, each from one point to the next",
       .details = "For example, to spread two fingers: multi-touch 150,400 50,400 250,400 350,400",
       .options = joined({{{"--duration", "TIME", "How long the fingers travel (500ms)"}, steps}, answer_options()}),
       .plan = plan_multi_touch,
       .acts = true},
      {.name = "touch",
       .synopsis = "[TARGET]",
       .summary = "Keep a finger down across commands, with --down and --up",
       .details = "While it is down, touch TARGET moves it there, and touch TARGET --up moves it and lifts it.\nA "
                  "finger that is left down is taken away without a click.",
       .options = joined({{{"--down", "", "Put the finger down"},
                           {"--up", "", "Lift it"},
                           {"--duration", "TIME", "How long a move takes (300ms), or a --down --up (100ms)"},
                           {"--expire", "TIME", "How long it may stay down (30s)"}},
                          aimed}),
       .plan = plan_touch,
       .local = run_touch,
       .acts = true},
  };
}

}  // namespace tapsight
