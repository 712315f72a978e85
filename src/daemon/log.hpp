#pragma once

#include "base/os/files.hpp"

namespace tapsight {

inline constexpr size_t k_max_log_bytes = size_t{64} << 10U;

/// Sends the daemon's standard output and error to a file, which is rotated when it reaches `k_max_log_bytes`.
/// Only command names and outcomes may be written: arguments and screens can hold secrets.
class DaemonLog {
 public:
  explicit DaemonLog(Path path);
  void write(std::string_view line);

 private:
  void reopen();

  Path m_path;
};

}  // namespace tapsight
