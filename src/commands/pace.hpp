#pragma once

#include <algorithm>
#include <optional>

#include "commands/acting.hpp"

namespace tapsight {

inline constexpr Option k_speed_option{"--speed", "LENGTH",
                                       "How far a finger goes in a second, in place of --duration"};

/// How a finger's way is cut up, where that depends on its length.
struct Pace {
  double speed = 0;
  double step = 0;

  static Result<Pace> from(const Arguments& arguments) {
    TRY(arguments.has("--speed") ? arguments.refuse({"--duration"}, "beside --speed") : Result<>());
    TRY(arguments.has("--delta") ? arguments.refuse({"--steps"}, "beside --delta") : Result<>());
    return Pace{TRY(arguments.number("--speed", 0, 1, 1e6)), TRY(arguments.number("--delta", 0, 1, 1e4))};
  }

  std::optional<Millis> time_for(double length) const {
    return speed == 0 ? std::nullopt
                      : std::optional(std::clamp(Millis(rounded(length * 1000 / speed)), 16ms, k_longest_gesture));
  }

  std::optional<int> steps_for(double length) const {
    return step == 0 ? std::nullopt : std::optional(std::max(1, rounded(std::ceil(length / step))));
  }
};

}  // namespace tapsight
