#pragma once

#include <sys/types.h>

#include "base/fd.hpp"
#include "base/files.hpp"

namespace tapsight {

// Sockets are non-blocking and close-on-exec, and their path may be of any length.

Result<Fd> listen_at(const Path& path);

/// Gives an empty descriptor when nobody listens there, and an error for any other failure.
Result<Fd> connect_to(const Path& path);

/// Gives an empty descriptor when no connection waits.
Fd accept_from(const Fd& listener);

/// Whether the process at the other end runs as `user`.
bool peer_is(const Fd& socket, uid_t user);

/// Ends the process at the other end, by the id that the kernel has for it.
void kill_peer(const Fd& socket);

}  // namespace tapsight
