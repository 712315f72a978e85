#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "device/abilities.hpp"
#include "platforms/ios/simctl/simctl.hpp"

namespace tapsight {

/// Filters `log stream --style ndjson` for the log lines and exits of the apps under test.
class AppLogFilter {
 public:
  std::map<pid_t, std::string> watched;  ///< The bundle ids of running apps, by process id.
  std::string crashed;                   ///< The bundle id of the app that crashed last.

  void add_line(std::string_view line);
  /// Reports a process that exited with no log line to say why.
  void report_unexplained_exit(pid_t process);
  std::vector<Report> take_reports() { return std::exchange(m_reports, {}); }

 private:
  void report_exit(pid_t process, const std::string& reason);

  std::map<pid_t, std::string> m_fatal_messages;
  std::vector<Report> m_reports;
};

/// The simulator's log. It is streamed into a file, so that no line is lost while no tapsight process runs.
class SimulatorLog {
 public:
  explicit SimulatorLog(const Path& folder) : m_path(folder / "apps.log"), m_process(folder / "apps.lock") {}

  AppLogFilter log_filter;
  size_t offset = 0;  ///< How much of the file has been read.

  Result<> ensure_open(const Simctl& simctl);
  void close();

  /// Reads new lines. If a watched app has exited, waits briefly for the line that gives the cause.
  void catch_up();

 private:
  void read_new_lines();

  Path m_path;
  BackgroundProcess m_process;
};

}  // namespace tapsight
