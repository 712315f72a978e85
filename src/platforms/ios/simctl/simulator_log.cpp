#include "platforms/ios/simctl/simulator_log.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <unistd.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// The whole log is megabytes a second. This keeps installed apps' own lines, and SpringBoard's line for each exit.
constexpr const char* k_log_predicate =
    R"((processImagePath CONTAINS "/Containers/Bundle/Application/" AND )"
    R"((NOT subsystem BEGINSWITH "com.apple." OR eventMessage CONTAINS "Terminating app due to")) OR )"
    R"((process == "SpringBoard" AND eventMessage CONTAINS "Process exited"))";

constexpr size_t k_max_log_file_bytes = size_t{8} << 20U;
constexpr Millis k_exit_line_timeout = 2s;

Report::Level os_log_level(const std::string& type) {
  if (type == "Error" || type == "Fault") {
    return Report::Level::error;
  }
  return type == "Debug" ? Report::Level::debug : Report::Level::info;
}

}  // namespace

void AppLogFilter::add_line(std::string_view line) {
  static const RE2 exit(R"(:(\d+)\] Process exited: (.*))");
  static const RE2 fatal_message("Fatal error|Precondition failed|Assertion failed|Terminating app due to");
  const Json entry = parse_json(line);
  std::string message = text_at(entry, "eventMessage");
  if (text_at(entry, "processImagePath").ends_with("/SpringBoard.app/SpringBoard")) {
    pid_t process = 0;
    if (std::string reason; RE2::PartialMatch(message, exit, &process, &reason)) {
      report_exit(process, reason);
    }
  } else if (!message.empty()) {
    if (RE2::PartialMatch(message, fatal_message)) {
      m_fatal_messages[rounded(number_at(entry, "processID"))] = split(message, '\n')[0];
    }
    m_reports.push_back({Report::Kind::log, os_log_level(text_at(entry, "messageType")), std::move(message)});
  }
}

void AppLogFilter::report_exit(pid_t process, const std::string& reason) {
  const auto fatal_message = m_fatal_messages.extract(process);
  const auto app = watched.extract(process);
  if (app.empty()) {
    return;
  }
  // Only these codes are crashes. Others mean that Xcode, simctl, the app switcher or the system ended the app.
  static const RE2 crash_code(
      R"(code:(SIG(?:ABRT|TRAP|SEGV|BUS|ILL|FPE|SYS|PIPE)|watchdog[\w-]*|0x8badf00d|per-process-limit|an-error))");
  std::string cause;
  if (!RE2::PartialMatch(reason, crash_code, &cause)) {
    m_reports.push_back(Report::note(app.mapped() + " has quit"));
    return;
  }
  crashed = app.mapped();
  m_reports.push_back(
      {Report::Kind::crash, Report::Level::error,
       fmt::format("{} crashed with {}{}", crashed, cause, fatal_message ? ": " + fatal_message.mapped() : "")});
}

void AppLogFilter::report_unexplained_exit(pid_t process) {
  if (m_fatal_messages.contains(process)) {
    report_exit(process, "code:an-error");
  } else if (const auto app = watched.extract(process)) {
    m_reports.push_back(Report::note(app.mapped() + " has ended; the log does not say why"));
  }
}

Result<> SimulatorLog::ensure_open(const Simctl& simctl) {
  if (m_process.runs()) {
    return {};
  }
  offset = 0;
  const Fd file = open_file(m_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  return m_process.start({{TRY(simctl.xcode().xcrun()), "simctl", "spawn", simctl.udid(), "log", "stream", "--style",
                           "ndjson", "--level", "debug", "--predicate", k_log_predicate},
                          {-1, file.get(), -1},
                          simctl.xcode().tool_environment()});
}

void SimulatorLog::close() {
  m_process.stop();
  remove_path(m_path);
  log_filter = {};
  offset = 0;
}

void SimulatorLog::read_new_lines() {
  const Fd file = open_file(m_path, O_RDWR);
  lseek(file.get(), static_cast<off_t>(offset), SEEK_SET);
  MessageReader reader('\n', k_max_log_file_bytes);
  for (std::string line; file && reader.read(file.get(), line, Clock::now()) == Io::done; offset += line.size() + 1) {
    log_filter.add_line(line);
  }
  if (offset > k_max_log_file_bytes && ftruncate(file.get(), 0) == 0) {
    offset = 0;
  }
}

void SimulatorLog::catch_up() {
  read_new_lines();
  const auto is_gone = [](const auto& app) { return !process_exists(app.first); };
  for (std::optional<Instant> deadline;; read_new_lines()) {
    const auto gone = std::ranges::find_if(log_filter.watched, is_gone);
    if (gone == log_filter.watched.end()) {
      return;
    }
    deadline = deadline.value_or(after(k_exit_line_timeout));
    if (passed(*deadline)) {
      log_filter.report_unexplained_exit(gone->first);
    } else {
      Cancel().wait_until(after(20ms));
    }
  }
}

}  // namespace tapsight
