#include "verbs/common/motion.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr Millis k_min_travel_time = 16ms;

}  // namespace

Option travel_option(std::string_view help, Millis default_time) {
  return time_option("--duration", help, default_time, k_max_gesture_time);
}

Millis read_travel_time(const Arguments& arguments) {
  return std::max(k_min_travel_time, arguments.time("--duration"));
}

Option speed_option() {
  return number_option("--speed", "LENGTH", "How far a finger goes in a second, in place of --duration", {0, 1, 1e6});
}

Option step_length_option() {
  return number_option("--step-length", "LENGTH", "How far a finger goes in each move", {0, 1, 1e4});
}

Option steps_option() {
  return number_option("--steps", "COUNT", "How many moves make up the path", {0, 1, 1000});
}

Result<Pace> Pace::from(const Arguments& arguments) {
  TRY(arguments.refuse_with("--speed", {"--duration"}));
  TRY(arguments.refuse_with("--step-length", {"--steps"}));
  return Pace{arguments.number("--speed"), arguments.number("--step-length")};
}

std::optional<Millis> Pace::time_for(double length) const {
  return speed == 0
             ? std::nullopt
             : std::optional(std::clamp(Millis(rounded(length * 1000 / speed)), k_min_travel_time, k_max_gesture_time));
}

std::optional<int> Pace::steps_for(double length) const {
  return step_length == 0 ? std::nullopt : std::optional(std::max(1, rounded(std::ceil(length / step_length))));
}

Result<Direction> take_direction(Arguments& arguments) {
  const size_t index = TRY(arguments.require_choice("a DIRECTION", {"up", "down", "left", "right"}));
  Direction direction = std::to_array<Direction>({{Axis::y, -1}, {Axis::y, 1}, {Axis::x, -1}, {Axis::x, 1}}).at(index);
  if (const std::optional<std::string> word = arguments.take_word()) {
    direction.percent = word->ends_with('%');
    direction.distance = parse_length(word->substr(0, word->size() - (direction.percent ? 1 : 0)));
    if (!direction.distance || direction.distance->amount <= 0) {
      return arguments.misuse(fmt::format("the DISTANCE must be a number above 0, not {}", quote(*word)));
    }
  }
  return direction;
}

}  // namespace tapsight
