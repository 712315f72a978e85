#pragma once

#include "base/os/files.hpp"
#include "engine/memory/secrets.hpp"

// How secrets get from one process to the next. Only digests of long ones are ever on a disk.

namespace tapsight {

/// The digests outlast the daemon, until a day has passed with no new one.
void save_secrets(const Path& folder, const Secrets& secrets);

/// Leaves the typed secrets in a named pipe, whose buffer is in memory. A small process keeps it open for `max_wait`.
void pass_secrets_on(const Path& folder, const Secrets& secrets, Millis max_wait);

/// Takes what both have left.
Secrets take_secrets(const Path& folder);

}  // namespace tapsight
