#include "engine/act/aim.hpp"
#include "gesture/paths.hpp"
#include "gesture/presets.hpp"
#include "verbs/common/motion.hpp"

namespace tapsight {
namespace {

Result<Tuning> read_tuning(const Arguments& arguments, const Preset& preset) {
  using Kind = Preset::Kind;
  const std::string where = fmt::format("to {}", preset.name);
  TRY(preset.kind == Kind::pinch ? Result<>() : arguments.refuse({"--scale"}, where));
  TRY(preset.kind == Kind::rotation ? Result<>() : arguments.refuse({"--angle"}, where));
  TRY(preset.kind == Kind::pinch || preset.kind == Kind::rotation ? Result<>() : arguments.refuse({"--radius"}, where));
  TRY(preset.kind == Kind::two_fingers ? arguments.refuse({"--steps", "--speed", "--delta"}, where) : Result<>());
  // pinch-out spreads the fingers and pinch-in closes them, whatever the scale.
  TRY(arguments.check(number_option("--scale", "", "", preset.amount > 1 ? Range{0, 1, 10} : Range{0, 0.01, 1})));
  Tuning tuning;
  tuning.duration = arguments.has("--duration") ? std::optional(read_travel_time(arguments)) : std::nullopt;
  tuning.steps = arguments.given_number("--steps");
  tuning.radius = arguments.given_number("--radius");
  tuning.amount = arguments.given_number(preset.kind == Kind::rotation ? "--angle" : "--scale");
  return tuning;
}

Result<Work> plan_gesture(Arguments& arguments) {
  std::vector<std::string> names;
  std::ranges::transform(gesture_presets(), std::back_inserter(names),
                         [](const Preset& preset) { return std::string(preset.name); });
  const Preset preset = gesture_presets()[TRY(arguments.need_choice("a NAME", names))];
  const std::optional<Target> target = TRY(take_optional_target(arguments));
  const Tuning tuning = TRY(read_tuning(arguments, preset));
  const Millis wait = arguments.time("--wait-timeout");
  const Pace pace = TRY(Pace::from(arguments));
  const Point canvas{arguments.number("--screen-width"), arguments.number("--screen-height")};
  return action(arguments, [preset, target, tuning, wait, pace, canvas](Session& session) -> Result<Reply> {
    const GestureArea stage = TRY(find_gesture_area(session, target, wait));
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

const RegisterVerb gesture_verb([] {
  return Verb{.name = "gesture",
              .family = Family::act,
              .rank = 8,
              .words = {{"NAME"}, {"[TARGET]", Type::target}},
              .summary = "Pinch, rotate, fling, or swipe from an edge",
              .details =
                  "It acts on the screen, on a target, or around a point. Directions are the finger's. The names:\n"
                  "  pinch-out (zooms in), pinch-in, rotate-cw, rotate-ccw, two-finger-tap, two-finger-long-press,\n"
                  "  fling-up|down|left|right, scroll-up|down|left|right, swipe-from-left|right|top|bottom-edge\n"
                  "A zoom or a turn may leave the outline as it was: see it with screenshot --compare.",
              .examples = {"gesture pinch-out @4 --scale 3"},
              .options = joined(
                  {{number_option("--scale", "RATIO",
                                  "How a pinch changes the fingers' distance (2 for out, 0.5 for in)", {0, 0.01, 10}),
                    number_option("--angle", "DEGREES", "How far a rotation turns ({})", {90, -720, 720}),
                    number_option("--radius", "LENGTH", "Half the fingers' distance at the start (80 on a phone)",
                                  {0, 1, 2000}),
                    travel_option("How long it takes", 0ms), speed_option(), delta_option(),
                    unlisted(number_option("--screen-width", "LENGTH", "", {0, 1, 1e4})),
                    unlisted(number_option("--screen-height", "LENGTH", "", {0, 1, 1e4})), steps_option()},
                   aiming_options()}),
              .traits = {Trait::sends_input},
              .plan = plan_gesture};
});

}  // namespace
}  // namespace tapsight
