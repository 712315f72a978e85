#pragma once

#include <sys/types.h>

#include "base/os/fd.hpp"
#include "base/os/files.hpp"

namespace tapsight {

// Sockets are non-blocking and close-on-exec, and their path may be of any length.

Result<Fd> listen_at(const Path& path);

/// Returns an empty descriptor when nobody listens there, and an error for any other failure.
Result<Fd> connect_to(const Path& path);

/// Returns an empty descriptor when no connection is pending.
Fd accept_from(const Fd& listener);

struct Peer {
  uid_t user = -1;
  pid_t process = 0;
};
Peer peer_of(const Fd& socket);

/// Kills the process at the other end, using the pid that the kernel reports for it.
void kill_peer(const Fd& socket);

}  // namespace tapsight
