#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <csignal>

#include "base/os/process.hpp"

namespace tapsight {

struct ProcessResult {
  int status = 0;
  std::string out;
  std::string error;
};

/// Runs a program until it exits. On timeout or cancellation the program is killed.
Result<ProcessResult> run_process(const std::vector<std::string>& arguments, const Environment& environment,
                                  std::string_view input, Instant deadline, const Cancel& cancel);

bool process_exists(pid_t process);

/// A program that may outlive the process that started it. It holds a file lock while it runs, so that its pid is never
/// used after the system has reassigned it.
class BackgroundProcess {
 public:
  explicit BackgroundProcess(Path lock) : m_lock(std::move(lock)) {}

  /// Stops the previous instance first.
  Result<> start(Launch launch);
  bool runs();
  void stop() { end_with(SIGTERM); }
  void kill() { end_with(SIGKILL); }

 private:
  /// Sends the signal, and SIGKILL if that is not enough.
  void end_with(int first_signal);

  Path m_lock;
  std::optional<pid_t> m_child;
};

}  // namespace tapsight
