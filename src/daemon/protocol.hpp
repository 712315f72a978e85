#pragma once

#include <optional>

#include "platforms/registry.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

// Client and daemon exchange lines of JSON. See docs/daemon.md. The members `op`, `build`, `turn` and `go` must
// never change, so that any release can take a device over from any other.

inline constexpr size_t k_max_request_bytes = size_t{8} << 20U;
inline constexpr size_t k_max_reply_bytes = size_t{256} << 20U;
inline constexpr Millis k_default_idle_timeout = 600s;

/// While a client waits, the daemon sends an empty line this often, so that the client can tell hung from busy.
inline constexpr Millis k_heartbeat_interval = 1s;

/// Everything that a command depends on. The daemon's own working directory and environment are not used.
struct Request {
  Arguments arguments;
  std::string caller;
  DeviceSettings settings;
  std::optional<Millis> idle_timeout;
  std::optional<ProcedureCall> procedure;  ///< If set, it runs in place of `arguments`.
  Millis waited = 0ms;  ///< The time spent in earlier turns, for a command that has yielded the device.
};

/// Whether a command is waiting, has given up the device, and is to be run again.
inline bool has_yielded(const Result<Reply>& outcome) {
  return !outcome && outcome.error().code == Code::yielded;
}

Json request_json(const Request& request);

/// Empty if the message is not a request.
std::optional<Request> request_from(const Json& message);

/// The public form of an outcome, as `--json` prints it.
Json envelope(const Result<Reply>& outcome);

/// An outcome as the daemon sends it: the envelope, and the members that `--json` does not print.
Json outcome_json(const Result<Reply>& outcome);
Result<Reply> outcome_from(Json message);

/// Identifies the program's file as it is on disk now.
std::string installed_build_identity();

/// Identifies the running program: the first call caches `installed_build_identity`.
const std::string& build_identity();

}  // namespace tapsight
