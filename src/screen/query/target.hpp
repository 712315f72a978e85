#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "screen/model/screen.hpp"

namespace tapsight {

/// A length as the user typed it: in the screen's units, or with `px` in device pixels.
struct Length {
  double amount = 0;
  bool pixels = false;

  double in_units(const Tree& tree) const { return pixels ? amount / tree.pixels_per_unit : amount; }
};
std::optional<Length> parse_length(std::string_view text);

struct PointWithUnits {
  Length x;
  Length y;

  Point in_units(const Tree& tree) const { return {x.in_units(tree), y.in_units(tree)}; }
};
std::optional<PointWithUnits> parse_point(std::string_view text);

/// A limit on the top-left corner of an element's frame.
struct FrameLimit {
  Axis axis = Axis::x;
  bool is_max = false;
  double value = 0;
  bool relative = false;  ///< `value` is a fraction of the screen's size.
};

/// Reads `minX=10,maxY=0.5r`.
Result<std::vector<FrameLimit>> parse_frame_limits(std::string_view text);

/// How a user named an element.
struct Target {
  enum class Kind {
    ref,
    row,
    id,
    label,
    label_contains,
    label_regex,
    value,
    value_contains,
    value_regex,
    css,
    xpath,
    name,
    role,
    icon,
    point
  };

  Kind kind = Kind::label;
  std::string spelling;  ///< As typed.
  std::string text;
  int number = 0;  ///< The number of a ref or a row.
  int list = 1;
  PointWithUnits point;
  bool may_be_label = false;      ///< `#news` and `1,000` are an id and a point by shape, but can be labels too.
  bool may_be_named_ref = false;  ///< A bare word is a named ref if a snapshot assigned that name.
  std::string container;          ///< The label or id of an ancestor.
  std::vector<Target> beside;     ///< Empty, or the `Pears` of `Pears >> Delete`: an element in the same row.
  std::vector<Target> also;       ///< Further targets that the element must also match.
  std::optional<Role> role;
  std::vector<FrameLimit> limits;

  /// For messages: `@7`, `"Sign in"`.
  std::string name() const;
};

Result<Target> parse_target(std::string_view spelling);

/// A target whose kind was chosen by a flag, so its text is taken literally.
Result<Target> make_target(Target::Kind kind, std::string_view text);

}  // namespace tapsight
