#include "base/os/state_folders.hpp"

#include <unistd.h>

#include "base/os/process.hpp"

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

}  // namespace tapsight
