#pragma once

#include <string>

#include "device/abilities.hpp"

namespace tapsight {

inline constexpr double k_chromium_slop = 15;

/// What was typed, with http:// if it has no scheme.
std::string page_address(const std::string& typed);

/// The parameters of DevTools' Emulation.setDeviceMetricsOverride, for a phone whose upright screen is given.
Json phone_metrics(const Rect& upright, double pixels_per_unit, Orientation orientation);

}  // namespace tapsight
