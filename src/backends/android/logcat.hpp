#pragma once

#include <deque>
#include <map>
#include <set>

#include "backends/android/adb.hpp"
#include "device/abilities.hpp"

namespace tapsight {

/// Picks the lines, crashes and ANRs of the apps under test out of `logcat -v epoch`.
class LogSieve {
 public:
  /// What a process that takes over needs in order to miss nothing and repeat nothing.
  struct Progress {
    double since = 0;      ///< The device's time when watching began. An earlier crash is no news.
    double last_time = 0;  ///< Of the last line seen.
    std::set<std::string> packages;
    std::map<int, std::string> processes;  ///< By id, the package of each watched process.
    std::string crashed;                   ///< The package that crashed last, until it starts again.
  };
  Progress progress;

  /// Also claims the recent lines of these processes.
  void watch(const std::string& package, const std::vector<int>& processes);

  /// Lines up to `seen` are passed over: a stream that was opened again repeats them.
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

/// The device's log as it is written. While it is open, the device has been there all along.
class Logcat {
 public:
  LogSieve sieve;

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
