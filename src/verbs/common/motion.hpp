#pragma once

#include "verbs/common/acting.hpp"
#include "verbs/common/targets.hpp"

// What the verbs that move a finger share.

namespace tapsight {

/// `--duration`, which `read_travel_time` reads.
Option travel_option(std::string_view help, Millis default_time);
Millis read_travel_time(const Arguments& arguments);

Option speed_option();
Option steps_option();
Option step_length_option();

/// `--speed` and `--step-length`, which make a path's duration and its number of moves depend on its length.
struct Pace {
  double speed = 0;  ///< 0 if the option was not given, and the result of `time_for` is then empty.
  double step_length = 0;

  static Result<Pace> from(const Arguments& arguments);
  std::optional<Millis> time_for(double length) const;
  std::optional<int> steps_for(double length) const;
};

struct Direction {
  Axis axis = Axis::y;
  int sign = 1;
  std::optional<Length> distance;
  bool percent = false;

  /// The distance in the screen's units. A percentage is of `extent`, the size of what is scrolled or swiped.
  double length_or(double default_length, const Tree& tree, double extent) const {
    if (!distance) {
      return default_length;
    }
    return percent ? distance->amount * extent / 100 : distance->in_units(tree);
  }
};

/// Takes the words `DIRECTION [DISTANCE]`.
Result<Direction> take_direction(Arguments& arguments);

}  // namespace tapsight
