#pragma once

#include <string>

namespace tapsight {

/// The hidden first argument that makes the program a daemon. The device's id follows.
inline constexpr std::string_view k_serve_flag = "--serve-device";

/// The client that starts a daemon passes it the device's lock, already taken, and a pipe for the outcome of start-up.
inline constexpr int k_lock_descriptor = 3;
inline constexpr int k_ready_descriptor = 4;

/// Runs the daemon, and returns its exit status.
int serve_device(const std::string& id);

}  // namespace tapsight
