#pragma once

#include <deque>
#include <map>
#include <set>

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// Filters `logcat -v epoch` for the log lines, crashes and ANRs of the apps under test.
class LogFilter {
 public:
  /// The state that the next process needs in order to neither miss nor repeat a line.
  struct Progress {
    double since = 0;      ///< The device's time when watching began. Earlier crashes are ignored.
    double last_time = 0;  ///< Of the last line seen.
    std::set<std::string> packages;
    std::map<int, std::string> processes;  ///< The package of each watched process, by process id.
    std::string crashed;                   ///< The package that crashed last, until it starts again.
  };
  Progress progress;

  /// Also picks up the lines that these processes logged recently.
  void watch(const std::string& package, const std::vector<int>& processes);

  /// Lines up to the time `seen` are skipped, since a reopened stream repeats them.
  void add_line(const std::string& text, double seen = 0);

  /// Whether a crash has begun whose trace may not have ended.
  bool is_mid_crash() const { return !m_trace.empty(); }

  std::vector<Report> take_reports();

 private:
  struct Line {
    int process = 0;
    Report report;
  };

  void end_crash();

  std::deque<Line> m_unclaimed;
  std::deque<Report> m_logs;
  std::vector<Report> m_crashes;
  std::vector<std::string> m_trace;
  std::string m_trace_source;
};

/// The device's live log. As long as the stream is open, the device has stayed connected.
class Logcat {
 public:
  LogFilter log_filter;

  Result<> open(const Adb& adb);

  /// What was logged before the stream was opened takes a moment to arrive.
  void await_first_line();
  bool is_open() const { return static_cast<bool>(m_stream); }

  /// Reads until the instant, or until `wake` is raised.
  void listen(Instant until, const Cancel* wake);

 private:
  Fd m_stream;
  MessageReader m_reader{'\n', size_t{1} << 20U};
  double m_seen = 0;
};

}  // namespace tapsight
