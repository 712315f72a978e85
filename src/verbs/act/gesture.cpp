#include "base/text.hpp"
#include "engine/act/aim.hpp"
#include "gesture/paths.hpp"
#include "gesture/presets.hpp"
#include "verbs/common/motion.hpp"

namespace tapsight {
namespace {

Result<Tuning> read_tuning(const Arguments& arguments, const Preset& preset) {
  using Kind = Preset::Kind;
  const std::map<Kind, std::vector<std::string>> inapplicable = {
      {Kind::pinch, {"--angle"}},
      {Kind::rotation, {"--scale"}},
      {Kind::two_fingers, {"--scale", "--angle", "--radius", "--steps", "--speed", "--step-length"}}};
  const std::vector<std::string> pinch_and_rotation_options = {"--scale", "--angle", "--radius"};
  TRY(arguments.refuse(inapplicable.contains(preset.kind) ? inapplicable.at(preset.kind) : pinch_and_rotation_options,
                       fmt::format("to {}", preset.name)));
  // --scale must not reverse the pinch: it is at least 1 for pinch-out, and at most 1 for pinch-in.
  TRY(arguments.check(number_option("--scale", "", "", preset.amount > 1 ? Range{0, 1, 10} : Range{0, 0.01, 1})));
  Tuning tuning;
  tuning.duration = arguments.has("--duration") ? std::optional(read_travel_time(arguments)) : std::nullopt;
  tuning.steps = arguments.given_number("--steps");
  tuning.radius = arguments.given_number("--radius");
  tuning.amount = arguments.given_number(preset.kind == Kind::rotation ? "--angle" : "--scale");
  return tuning;
}

Result<Work> plan_gesture(Arguments& arguments) {
  const Preset preset = gesture_presets()[TRY(arguments.require_choice("a NAME", item_names(gesture_presets())))];
  const std::optional<Target> target = TRY(take_optional_target(arguments));
  const Tuning tuning = TRY(read_tuning(arguments, preset));
  const Millis wait = arguments.time("--wait-timeout");
  const Pace pace = TRY(Pace::from(arguments));
  const Rect region = TRY(read_region(arguments)).value_or(Rect());
  return action(arguments, [preset, target, tuning, wait, pace, region](Session& session) -> Result<Reply> {
    const GestureArea found = TRY(find_gesture_area(session, target, wait));
    Rect screen = found.view.screen.tree.screen.moved(region.origin());
    screen.width = region.width > 0 ? region.width : screen.width - region.x;
    screen.height = region.height > 0 ? region.height : screen.height - region.y;
    const Rect area = target ? found.area : screen;
    const double length = stroke_length(preset_path(preset, tuning, area, screen).strokes[0]);
    Tuning paced_tuning = tuning;
    paced_tuning.duration = pace.speed > 0 ? pace.time_for(length) : tuning.duration;
    paced_tuning.steps = pace.step_length > 0 ? pace.steps_for(length) : tuning.steps;
    Result<> touched = session.touch(preset_path(preset, paced_tuning, area, screen));
    if (!touched && touched.error().code == Code::usage && preset.amount != 0) {
      touched.error().hint = "give a smaller --radius, or bring the target nearer the middle";
    }
    return touched.map([] { return Reply{}; });
  });
}

const RegisterVerb gesture_verb([] {
  return Verb{.name = "gesture",
              .family = Family::act,
              .help_order = 8,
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
                    {"--region", "X,Y,WxH", "Treat this part as the whole screen; a W or an H of 0 reaches the edge"},
                    travel_option("How long it takes", 0ms),
                    speed_option(),
                    steps_option(),
                    step_length_option()},
                   aiming_options()}),
              .traits = {Trait::sends_input},
              .plan = plan_gesture};
});

}  // namespace
}  // namespace tapsight
