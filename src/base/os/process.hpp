#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "base/result.hpp"

namespace tapsight {

using Environment = std::map<std::string, std::string>;

/// The variable's value; empty if unset.
inline std::string value_in(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

/// The value of a variable of this process; empty if unset.
std::string environment_value(const char* name);

Environment current_environment();

struct Launch {
  std::vector<std::string> arguments;  ///< The first is the program's path.
  std::vector<int> descriptors;        ///< The child's 0, 1, 2 and so on; -1 is /dev/null.
  Environment environment;             ///< Overrides of this process's environment. An empty value unsets.
  /// Runs in the child before the program, which does not start if it returns false. It must be async-signal-safe.
  std::function<bool()> before_exec;
};

/// Starts a program in a session of its own, in `/`, with default signals and no other descriptors.
Result<pid_t> spawn(const Launch& launch);

/// Forks a child, detaches it as `spawn` does, and calls `run` in it to get its exit status. If this process has
/// threads, `run` may make only async-signal-safe calls.
Result<pid_t> fork_detached(const std::vector<int>& descriptors, const std::function<int()>& run);

/// The child's exit status (128 + the signal, if killed), or nothing if it still runs at the deadline.
std::optional<int> wait_for_exit(pid_t child, Instant deadline);

/// An executable file: `name` itself if it has a slash, else the first match in the colon-separated folders.
std::optional<Path> find_program(const std::string& name, const std::string& search_path);

Path executable_path();

/// Makes SIGINT, SIGTERM and SIGHUP raise the returned flag instead of ending the process.
Cancel& cancel_on_signals();

}  // namespace tapsight
