#pragma once

#include <deque>
#include <map>
#include <set>

#include "device/abilities.hpp"
#include "platforms/android/adb/adb.hpp"

namespace tapsight {

/// Filters `logcat -v epoch` for the log lines, crashes and freezes of the apps under test.
class LogFilter {
 public:
  /// The state that the next process needs in order to neither miss nor repeat a line.
  struct Progress {
    double since = 0;      ///< The device's time when watching began. Earlier crashes are ignored.
    double last_time = 0;  ///< The time of the last line that was read.
    std::set<std::string> packages;
    std::map<int, std::string> processes;  ///< The package of each watched process, by process id.
    std::string crashed;                   ///< The package that crashed last, until it starts again.
  };
  Progress progress;

  /// Starts to report the package's logs and crashes, including the lines that its processes logged recently.
  void watch(const std::string& package, const std::vector<int>& processes);

  /// Processes one line. It is skipped if its time is `skip_until` or earlier, since a reopened stream repeats lines.
  void add_line(const std::string& text, double skip_until = 0);

  /// Whether a crash has begun whose trace may not have ended.
  bool is_in_trace() const { return !m_trace.empty(); }

  std::vector<Report> take_reports();

 private:
  struct Line {
    int process = 0;
    Report report;
  };

  void finish_trace();

  std::deque<Line> m_unwatched_lines;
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

  /// Waits for logcat to send the lines from before `open`, which take a moment to arrive.
  void await_first_line();

  /// Reads the lines that have arrived, and returns whether the stream is still open.
  bool is_connected();

  /// Reads lines until `until`, or until `wake` is raised.
  void listen(Instant until, const Cancel* wake);

 private:
  Fd m_stream;
  MessageReader m_reader{'\n', size_t{1} << 20U};
  double m_skip_until = 0;
};

}  // namespace tapsight
