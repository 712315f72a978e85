#pragma once

#include <optional>

#include "platforms/registry.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

// Client and daemon exchange lines of JSON. docs/daemon.md has the conversation; its `op`, `build`, `turn` and `go`
// never change, so that any two releases can hand a device over.

inline constexpr size_t k_largest_request = size_t{8} << 20U;
inline constexpr size_t k_largest_reply = size_t{256} << 20U;
inline constexpr Millis k_usual_idle_timeout = 600s;

/// While a client waits, the daemon sends an empty line this often, so that the client can tell hung from busy.
inline constexpr Millis k_heartbeat = 1s;

/// Everything that a command depends on. The daemon's own directory and variables play no part.
struct Request {
  Arguments arguments;
  std::string caller;
  DeviceSettings settings;
  std::optional<Millis> idle_timeout;
  Millis waited = 0ms;  ///< The time spent in earlier turns, for a command that has yielded the device.
};

/// Whether a command is waiting, has given up the device, and is to be run again.
bool has_yielded(const Result<Reply>& outcome);

Json request_json(const Request& request);

/// Nothing if the message is not a request.
std::optional<Request> request_from(const Json& message);

/// The public form of an outcome, as `--json` prints it.
Json envelope(const Result<Reply>& outcome);

/// An outcome between processes: the envelope and the text.
Json outcome_json(const Result<Reply>& outcome);
Result<Reply> outcome_from(Json message);

/// Changes whenever the program's file does.
const std::string& build_identity();

}  // namespace tapsight
