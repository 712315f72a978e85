#pragma once

#include <string>

#include "device/abilities.hpp"

namespace tapsight {

inline constexpr double k_chromium_slop = 15;  ///< See `InputTraits::touch_slop`.

/// Adds http:// to an address that has no scheme.
std::string page_address(const std::string& address);

/// Whether a URL is on this machine or on a private IPv4 network, as a development server is.
bool is_served_locally(const std::string& url);

/// The parameters of DevTools' Emulation.setDeviceMetricsOverride, for a phone with this portrait screen.
Json phone_metrics(const Rect& portrait, double pixels_per_unit, Orientation orientation);

}  // namespace tapsight
