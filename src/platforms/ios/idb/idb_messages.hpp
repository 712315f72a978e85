#pragma once

#include <optional>
#include <string>

#include "device/abilities.hpp"
#include "protocols/xcuitest/hid.hpp"

// Encodes and decodes the messages of idb.proto. A damaged response reads as one with no fields.

namespace tapsight {

/// Asks for the whole tree, or for the element at a point. `use_bridge` selects the reader inside the simulator.
std::string accessibility_request(std::optional<Point> point, bool use_bridge);
std::string set_orientation_request(Orientation orientation);
std::string hardware_keyboard_request(bool attached);

/// The permissions that simctl cannot change.
enum class CompanionPermission { camera, notifications };
/// The request of both `approve` and `revoke`.
std::string permission_request(const std::string& app, CompanionPermission permission);

std::string hid_message(const HidEvent& event);
std::string hid_message(const Pinch& pinch);
std::string hid_delay_message(Millis duration);
/// For a companion that is too old to have `set_orientation`.
std::string hid_orientation_message(Orientation orientation);

struct PanelSize {
  Point points;  ///< In portrait.
  double scale = 0;
};

Json parse_accessibility_response(const std::string& message);
PanelSize parse_description_response(const std::string& message);
/// Empty if the device lies flat, or if its orientation is unknown.
std::optional<Orientation> parse_orientation_response(const std::string& message);
std::string parse_screenshot_response(const std::string& message);

}  // namespace tapsight
