#include "base/os/state_folders.hpp"

#include <unistd.h>

namespace tapsight {

// It is not under TMPDIR, which differs between shells and on a Mac makes a socket's path too long.
Path default_home() {
  return fmt::format("/tmp/tapsight-{}", geteuid());
}

Path user_state_folder() {
  if (const Path state = environment_value("XDG_STATE_HOME"); !state.empty()) {
    return std::filesystem::absolute(state / "tapsight");
  }
  const Path home = environment_value("HOME");
  return home.empty() ? home : std::filesystem::absolute(home / ".local/state/tapsight");
}

Path lasting_state_folder() {
  const Path configured = environment_value("TAPSIGHT_HOME");
  return configured.empty() ? user_state_folder() : std::filesystem::absolute(configured);
}

Result<Path> user_cache_folder(const Environment& environment) {
  Path cache = value_in(environment, "XDG_CACHE_HOME");
  cache = cache.is_absolute() ? cache : Path(value_in(environment, "HOME")) / ".cache";
  if (!cache.is_absolute()) {
    return fail(Code::usage, "there is no folder for downloads", "set HOME or XDG_CACHE_HOME");
  }
  return cache / "tapsight";
}

}  // namespace tapsight
