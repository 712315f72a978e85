#pragma once

#include "device/device.hpp"

namespace tapsight {

/// Reads once the screen is still, or at the deadline. It uses the device's own sense of stillness if it has one, and
/// otherwise waits for two trees that differ in nothing but digits.
Result<Reading> read_settled(Device& device, const ReadRequest& request, bool after_input, Instant deadline,
                             const Cancel& cancel);

}  // namespace tapsight
