#pragma once

#include "daemon/home.hpp"
#include "daemon/protocol.hpp"

namespace tapsight {

// In the next two functions, a null `cancel` means that a signal cancels the request.

/// Runs a request in the device's daemon, starting or replacing the daemon as needed. A request that `sends_input` runs
/// at most once. Where a sandbox forbids sockets, the request runs in this process.
Result<Reply> run_in_daemon(const DeviceFolder& folder, const Request& request, bool sends_input, const Cancel* cancel);

/// Runs a request in this process, taking the device over from any daemon.
Result<Reply> run_in_process(const DeviceFolder& folder, Request request, const Cancel* cancel);

/// Asks the device's daemon for its `status` or its `timeline`. Null if there is no daemon.
Json query_daemon(const DeviceFolder& folder, const char* op);

/// For the viewer: tells a running daemon of a command that was refused before it could be sent. With an empty
/// `device`, every daemon is told.
void tell_of_refusal(const std::string& device, const std::string& caller, const std::string& line, const Error& error);

/// Ends the daemon and the device. False if neither was running.
Result<bool> stop_device(const DeviceFolder& folder);

}  // namespace tapsight
