#pragma once

#include "base/os/files.hpp"
#include "engine/memory/secrets.hpp"

// How secrets get from one process to the next. Only digests of long ones are ever on a disk.

namespace tapsight {

/// Saves the digests. They expire a day after the last save.
void save_secrets(const Path& folder, const Secrets& secrets);

/// Leaves the typed secrets in a named pipe, whose buffer is in memory. A small process keeps it open for `max_wait`.
void hand_over_secrets(const Path& folder, const Secrets& secrets, Millis max_wait);

/// Loads the saved digests, and the typed secrets from the pipe.
Secrets take_secrets(const Path& folder);

}  // namespace tapsight
