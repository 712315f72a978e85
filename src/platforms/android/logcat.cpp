#include "platforms/android/logcat.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_log_lines = 1000;
constexpr size_t k_max_trace_lines = 400;

Report::Level logcat_level(const std::string& letter) {
  using Level = Report::Level;
  if (letter == "V" || letter == "D") {
    return Level::debug;
  }
  if (letter == "I") {
    return Level::info;
  }
  return letter == "W" ? Level::warning : Level::error;
}

/// Whether the package is a launcher or the system's interface. Their logs are left out, as they would drown the app's.
bool is_system_screen(const std::string& package) {
  return RE2::PartialMatch(
      package,
      R"(^android$|^(com\.(android|google|sec|miui|huawei|oppo|bbk|motorola)|net\.oneplus)\..*(launcher\d*|systemui|home)$)");
}

struct Trace {
  std::string package;   ///< Empty if the trace was not recognised.
  std::string cause;     ///< The trace from its most informative line on.
  bool is_crash = true;  ///< False for an app that is not responding.
};

Trace parse_trace(const std::vector<std::string>& lines) {
  const std::string trace = join(lines, "\n");
  std::string package;
  std::string cause;
  if (RE2::PartialMatch(trace, R"((?s)^FATAL EXCEPTION.*?Process: ([\w.]+)[^\n]*\n(?:.*\nCaused by: )?(.*))", &package,
                        &cause)) {
    return {package, cause};
  }
  if (RE2::PartialMatch(trace, R"((?s)^ANR in ([\w.]+)(?:.*?\nReason: ([^\n]*))?)", &package, &cause)) {
    return {package, cause, false};
  }
  if (RE2::PartialMatch(trace, R"((?s)>>> ([\w.]+).*?\n(signal [^\n]*))", &package, &cause)) {
    if (std::string reason; RE2::PartialMatch(trace, R"((?m)^(?:Abort message: '|Cause: )(.*?)'?$)", &reason)) {
      cause = reason + "\n" + cause;
    }
    re2::StringPiece rest(trace);
    for (std::string frame; RE2::FindAndConsume(&rest, R"(#\d+ pc \w+ +(\S+))", &frame);) {
      cause += "\n at " + frame;
    }
    return {package, cause};
  }
  return {};
}

template <typename Item>
void push_bounded(std::deque<Item>& items, Item item) {
  items.push_back(std::move(item));
  if (items.size() > k_max_log_lines) {
    items.pop_front();
  }
}

}  // namespace

void LogFilter::watch(const std::string& package, const std::vector<int>& processes) {
  progress.packages.insert(package);
  if (is_system_screen(package)) {
    return;
  }
  for (const int process : processes) {
    progress.processes[process] = package;
  }
  for (Line& line : std::exchange(m_unwatched_lines, {})) {
    if (progress.processes.contains(line.process)) {
      push_bounded(m_logs, std::move(line.report));
    } else {
      m_unwatched_lines.push_back(std::move(line));
    }
  }
}

void LogFilter::add_line(const std::string& text, double skip_until) {
  static const RE2 line_format(R"( *(\d+\.\d+) +(\d+) +\d+ ([VDIWEFA]) (.*?) *: (.*?)\r?)", RE2::Latin1);
  static const RE2 start_line(R"(^Start proc (\d+):([\w.]+))");
  double time = 0;
  int process = 0;
  std::string level;
  std::string tag;
  std::string message;
  if (!RE2::FullMatch(text, line_format, &time, &process, &level, &tag, &message) || time <= skip_until) {
    return;
  }
  progress.last_time = time;
  const std::string source = fmt::format("{} {} {}", process, level, tag);
  const bool starts_trace = (tag == "AndroidRuntime" && message.starts_with("FATAL EXCEPTION")) ||
                            (tag == "ActivityManager" && message.starts_with("ANR in ")) ||
                            (tag == "DEBUG" && message.starts_with("*** ***"));
  if (starts_trace) {
    finish_trace();
    m_trace_source = time >= progress.since ? source : "";
  }
  if (source == m_trace_source && m_trace.size() < k_max_trace_lines) {
    m_trace.push_back(message);
  }
  int new_pid = 0;
  if (std::string package; tag == "ActivityManager" && RE2::PartialMatch(message, start_line, &new_pid, &package)) {
    progress.processes.erase(new_pid);  // Process ids are reused.
    if (package == progress.crashed) {
      progress.crashed.clear();
    }
    if (progress.packages.contains(package)) {
      watch(package, {new_pid});
    }
  }
  static const RE2 framework_frame(R"(^\s*at (android|com\.android|dalvik|java|jdk)\.)");
  if (tag == "AndroidRuntime" && RE2::PartialMatch(message, framework_frame)) {
    return;  // The framework's stack frames would push the app's frames out of `logs`.
  }
  Report report{Report::Kind::log, logcat_level(level), fmt::format("{}: {}", tag, message)};
  if (progress.processes.contains(process)) {
    push_bounded(m_logs, std::move(report));
  } else {
    push_bounded(m_unwatched_lines, {process, std::move(report)});
  }
}

void LogFilter::finish_trace() {
  m_trace_source.clear();
  const Trace trace = parse_trace(std::exchange(m_trace, {}));
  if (!progress.packages.contains(trace.package)) {
    return;
  }
  if (trace.is_crash) {
    progress.crashed = trace.package;
  }
  const std::string text =
      fmt::format("{} {}: {}", trace.package, trace.is_crash ? "crashed" : "is not responding", trace.cause);
  m_crashes.push_back({Report::Kind::crash, Report::Level::error, cut(text, 2000)});
}

std::vector<Report> LogFilter::take_reports() {
  if (is_in_trace()) {
    finish_trace();
  }
  std::vector<Report> reports(m_logs.begin(), m_logs.end());
  m_logs.clear();
  std::ranges::move(std::exchange(m_crashes, {}), std::back_inserter(reports));
  return reports;
}

Result<> Logcat::open(const Adb& adb) {
  m_skip_until = log_filter.progress.last_time;
  const std::string from = m_skip_until > 0 ? fmt::format("{:.3f}", m_skip_until) : "500";
  m_stream =
      std::move(TRY(adb.open("exec:logcat -b main -b system -b crash -v threadtime -v epoch -T " + from)).socket());
  m_reader = {'\n', size_t{1} << 20U};
  return {};
}

bool Logcat::is_connected() {
  listen(Clock::now(), nullptr);
  return static_cast<bool>(m_stream);
}

void Logcat::await_first_line() {
  for (const Instant deadline = after(2s); m_stream && log_filter.progress.last_time == 0 && !passed(deadline);) {
    listen(after(10ms), nullptr);
  }
}

void Logcat::listen(Instant until, const Cancel* wake) {
  std::string line;
  // A device that logs without pause must not keep a wait from ending.
  for (const Instant limit = until + 250ms; m_stream && !passed(limit);) {
    const Io io =
        m_reader.read(m_stream.get(), line, log_filter.is_in_trace() ? std::max(until, after(50ms)) : until, wake);
    if (io == Io::done) {
      log_filter.add_line(line, m_skip_until);
    } else if (io == Io::timed_out || io == Io::cancelled) {
      return;
    } else {
      m_stream.close();
    }
  }
  if (wake != nullptr) {
    wake->wait_until(until);
  }
}

}  // namespace tapsight
