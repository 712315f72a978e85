#pragma once

#include "screen/model/screen.hpp"

// What a slider holds, and in which unit.

namespace tapsight {

/// Where a slider's value is written.
enum class Readout { own_value, label, text_beside };

/// The readout that is in this unit. If there is none, the slider's own value, or else the text beside it.
Readout choose_readout(const Screen& screen, const Entry& slider, const std::string& unit);

/// Empty if the slider has no such readout.
std::string readout_text(const Screen& screen, const Entry& slider, Readout readout, const std::string& unit);

struct SliderValue {
  double number = 0;
  std::string unit;
  std::optional<double> max;  ///< For a rating, such as "2.5 stars out of 5".
};

/// Nullopt unless the text has one number, or is a rating.
std::optional<SliderValue> parse_slider_value(const std::string& text);

}  // namespace tapsight
