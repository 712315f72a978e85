#pragma once

#include <optional>
#include <string>

#include "protocols/xcuitest/hid.hpp"

namespace tapsight {

// The messages of idb's CompanionService, as bytes.

/// The whole screen as a tree, or the one element at a point. `bridged` asks the reader inside the simulator.
std::string accessibility_request(std::optional<Point> point, bool bridged);

std::string hid_message(const HidEvent& event);
std::string hid_message(const Pinch& pinch);
std::string hid_delay_message(Millis duration);

/// idb's numbers: portrait, upside down, landscape left, landscape right.
std::string hid_orientation_message(int orientation);
std::string set_orientation_request(int orientation);
std::string hardware_keyboard_request();

/// Field 1 is the JSON of an accessibility reply, and the picture of a screenshot. Empty if it is not there.
std::string first_bytes_field(const std::string& message);
int first_number_field(const std::string& message);

struct PanelSize {
  Point points;  ///< Upright.
  double scale = 0;
};

PanelSize panel_in_description(const std::string& message);

}  // namespace tapsight
