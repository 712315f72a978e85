#pragma once

#include "verbs/common/acting.hpp"
#include "verbs/common/targets.hpp"

// What the verbs that move a finger share.

namespace tapsight {

/// `--duration`, which `read_travel_time` reads.
Option travel_option(std::string_view help, Millis usual);
Millis read_travel_time(const Arguments& arguments);

Option speed_option();
Option delta_option();
Option steps_option();

/// The time and the number of moves of a path, where they depend on its length.
struct Pace {
  double speed = 0;
  double step = 0;

  static Result<Pace> from(const Arguments& arguments);
  std::optional<Millis> time_for(double length) const;
  std::optional<int> steps_for(double length) const;
};

struct Direction {
  Axis axis = Axis::y;
  int sign = 1;
  std::optional<Length> distance;
  bool percent = false;

  /// `extent` is that of what is scrolled or swiped.
  std::optional<double> length(const Tree& tree, double extent) const {
    return distance ? std::optional(percent ? distance->amount * extent / 100 : distance->in_units(tree))
                    : std::nullopt;
  }
};

/// Takes the words `DIRECTION [DISTANCE]`.
Result<Direction> take_direction(Arguments& arguments);

}  // namespace tapsight
