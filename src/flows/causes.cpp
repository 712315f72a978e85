#include "flows/causes.hpp"

#include "base/text.hpp"
#include "engine/session.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_causes = 3;

/// A framework logs an exception that it has caught, as React's error boundaries do. A native log has too many errors.
Result<std::string> read_last_logged_error(Session& session, const Nothing& /*input*/) {
  const Journal& journal = session.memory().journal;
  const std::vector<Report> errors = journal.errors_after(journal.page_start);
  if (errors.empty() || !TRY(session.look({.max_wait = 0ms})).screen.tree.conventions.is_web_page) {
    return "";
  }
  const auto has_trace = [](const Report& error) { return error.text.find("\n    at ") != std::string::npos; };
  const auto traced = std::find_if(errors.rbegin(), errors.rend(), has_trace);
  return error_summary((traced == errors.rend() ? errors.back() : *traced).text, 1);
}

const Procedure last_logged_error("last-logged-error", read_last_logged_error, {Trait::leaves_notices_queued});

bool is_cause(const std::string& line) {
  return line.starts_with("! error ") || line.starts_with("! request ") || line.starts_with("! crash ");
}

/// The causes of the latest step that had any, unless an app has been opened since.
std::vector<std::string> earlier_causes(const FlowRun& run) {
  const auto last = std::find_if(run.notices.rbegin(), run.notices.rend(),
                                 [](const StepNotice& one) { return is_cause(one.notice.line()); });
  std::vector<std::string> causes;
  if (last == run.notices.rend() || last->step < run.last_opening_step) {
    return causes;
  }
  for (const auto& [step, notice] : run.notices) {
    if (step == last->step && is_cause(notice.line()) && causes.size() < k_max_causes) {
      const bool is_earlier = step < run.results.size();
      causes.push_back(notice.line() + (is_earlier ? " after line " + run.line_label(run.results[step].step) : ""));
    }
  }
  return causes;
}

}  // namespace

std::string with_causes(const std::string& message, const FlowRun& run, const DeviceClient& client) {
  std::vector<std::string> causes = earlier_causes(run);
  std::vector<std::string> rest;
  for (const std::string& line : split(message, '\n')) {
    (is_cause(line) ? causes : rest).push_back(line);
  }
  if (causes.empty()) {
    if (const std::string logged = client.call(last_logged_error).value_or(ProcedureReply<std::string>()).output;
        !logged.empty()) {
      causes.push_back(Notice{Notice::Kind::error, logged}.line() + " in the log");
    }
  }
  return causes.empty() ? message : join(causes, "\n") + "\n" + join(rest, "\n");
}

}  // namespace tapsight
