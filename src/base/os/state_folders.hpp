#pragma once

#include "base/os/process.hpp"

namespace tapsight {

/// Holds the devices' folders if `TAPSIGHT_HOME` is not set. A restart of the machine empties it.
Path default_home();

/// tapsight's folder in `XDG_STATE_HOME`, or else in `HOME`. Empty if neither is set.
Path user_state_folder();

/// The folder for what must survive a restart: `TAPSIGHT_HOME` if it is set, or else `user_state_folder`. Not for the
/// daemon, in which `TAPSIGHT_HOME` is always set.
Path lasting_state_folder();

/// tapsight's folder in `XDG_CACHE_HOME`, or else in `HOME`, for what it downloads.
Result<Path> user_cache_folder(const Environment& environment);

}  // namespace tapsight
