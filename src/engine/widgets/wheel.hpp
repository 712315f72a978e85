#pragma once

#include "engine/locate/related.hpp"

namespace tapsight {

/// A wheel's row, by its label or by its place in the order of numbers or months.
struct WheelRow {
  std::string label;
  std::optional<double> rank;  ///< If set, it is matched instead of the label.
  bool partial = false;
};

/// The labels of the rows that the tree has, in order. A native wheel has few or none.
std::vector<std::string> wheel_rows(const Screen& screen, const Entry& wheel);

bool is_wanted_row(const WheelRow& wanted, const std::string& label);

/// Drags the wheel until that row is in its middle. Returns the row's label.
Result<std::string> turn_wheel(Session& session, Found found, const WheelRow& wanted);

}  // namespace tapsight
