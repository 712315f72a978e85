#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/process.hpp"

namespace tapsight {

struct Finished {
  int status = 0;
  std::string out;
  std::string error;
};

/// Runs a program until it exits. On timeout or cancellation the program is killed; with a `grace` period, it gets
/// SIGTERM first.
Result<Finished> run_to_end(const std::vector<std::string>& arguments, const Environment& environment,
                            std::string_view input, Instant deadline, const Cancel& cancel, Millis grace = 0ms);

bool process_exists(pid_t process);

/// A program that may outlive the process that started it. It holds a file lock while it runs, so that its pid is never
/// used after the system has reassigned it.
class Resident {
 public:
  explicit Resident(Path lock) : m_lock(std::move(lock)) {}

  /// Stops the previous instance first.
  Result<> start(Launch launch);
  bool runs();
  void stop();

 private:
  Path m_lock;
  std::optional<pid_t> m_child;
};

}  // namespace tapsight
