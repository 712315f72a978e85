#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.hpp"

namespace tapsight {

struct Finished {
  int status = 0;
  std::string out;
  std::string error;
};

/// Runs a program to its end. One that outlasts the deadline, or is cancelled, is killed; with a `grace`, it is first
/// asked to end.
Result<Finished> run_to_end(const std::vector<std::string>& arguments, const Environment& environment,
                            std::string_view input, Instant deadline, const Cancel& cancel, Millis grace = 0ms);

bool process_exists(pid_t process);

/// A program that may outlive the process that started it. It holds a lock for as long as it runs, so that its id is
/// never used after the system has given it to another.
class Resident {
 public:
  explicit Resident(Path lock) : m_lock(std::move(lock)) {}

  /// Ends the one before it.
  Result<> start(Launch launch);
  bool runs();
  void stop();

 private:
  Path m_lock;
  std::optional<pid_t> m_child;
};

}  // namespace tapsight
