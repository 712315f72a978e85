#pragma once

#include "daemon/home.hpp"
#include "daemon/protocol.hpp"

namespace tapsight {

/// Runs a request in the device's daemon, starting or replacing that as needed. A request that `acts` runs at most
/// once. Where a sandbox forbids sockets, it runs in this process.
Result<Reply> run_in_daemon(const DeviceFolder& folder, const Request& request, bool acts);

/// Runs a request in this process, taking the device over from any daemon.
Result<Reply> run_in_process(const DeviceFolder& folder, const Request& request);

/// What the device's daemon says of itself; null if there is none. `part` is `status` or `timeline`.
Json daemon_status_of(const DeviceFolder& folder, const char* part = "status");

/// Ends the daemon and the device. False if neither ran.
Result<bool> stop_device(const DeviceFolder& folder);

}  // namespace tapsight
