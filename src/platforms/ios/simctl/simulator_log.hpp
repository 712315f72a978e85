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
  std::map<pid_t, std::string> watched;  ///< By process id. An app is removed when it exits.
  std::string crashed;                   ///< Set when an app crashes.

  void add_line(std::string_view line);
  /// Reports a process that exited with no log line to say why.
  void give_up_on(pid_t process);
  std::vector<Report> take_reports() { return std::exchange(m_reports, {}); }

 private:
  void end(pid_t process, const std::string& how);

  std::map<pid_t, std::string> m_fatal_messages;
  std::vector<Report> m_reports;
};

/// The simulator's log. It is streamed into a file, so that no line is lost between two processes.
class SimulatorLog {
 public:
  explicit SimulatorLog(const Path& folder) : m_path(folder / "apps.log"), m_process(folder / "apps.lock") {}

  AppLogFilter log_filter;
  size_t offset = 0;  ///< How much of the file has been read.

  Result<> keep_open(const Simctl& simctl);
  void close();

  /// Reads what is new. If a watched app has gone, it waits a moment for the line that says why.
  void catch_up();

 private:
  void read_new_lines();

  Path m_path;
  Resident m_process;
};

}  // namespace tapsight
