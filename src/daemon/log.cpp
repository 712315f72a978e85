#include "daemon/log.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <cstdio>

namespace tapsight {

DaemonLog::DaemonLog(Path path) : m_path(std::move(path)) {
  reopen();
}

void DaemonLog::reopen() {
  if (const Fd file = open_file(m_path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW)) {
    dup2(file.get(), STDOUT_FILENO);
    dup2(file.get(), STDERR_FILENO);
  }
}

void DaemonLog::write(std::string_view line) {
  const std::string stamped = fmt::format("{:%FT%TZ} {}\n", fmt::gmtime(std::time(nullptr)), line);
  if (lseek(STDERR_FILENO, 0, SEEK_END) + stamped.size() > k_max_log_bytes) {
    std::ignore = std::rename(m_path.c_str(), (m_path.string() + ".1").c_str());
    reopen();
  }
  write_all(STDERR_FILENO, stamped, after(1s));
}

}  // namespace tapsight
