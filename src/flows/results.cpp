#include "flows/results.hpp"

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_printed_findings = 15;

/// A flow that fails because of what is on screen is a JUnit failure. One that lost its device is an error.
bool is_failure(const FlowRun& run) {
  return run.fault && exit_status(run.fault->code) == 1;
}

}  // namespace

std::string fault_text(const Error& fault) {
  return fault.message + (fault.hint.empty() ? "" : "\nhint: " + fault.hint);
}

const StepResult* FlowRun::failed_step() const {
  const auto found = std::ranges::find_if(results, &StepResult::has_failed);
  return found == results.end() ? nullptr : &*found;
}

std::string FlowRun::fault_place() const {
  const StepResult* failed = failed_step();
  if (failed == nullptr) {
    return file;
  }
  const FlowStep& step = failed->step;
  return fmt::format("{}:{}: {}{}", step.file, step.line, cut(step.source, 200),
                     step.file == file ? "" : " (in " + file + ")");
}

std::string FlowRun::line_of(const FlowStep& step) const {
  return (step.file == file ? "" : Path(step.file).filename().string() + ":") + std::to_string(step.line);
}

std::string FlowRun::findings_text() const {
  std::vector<std::string> lines;
  for (const StepResult& result : results) {
    const std::vector<std::string>& findings = result.findings;
    if (!findings.empty()) {
      lines.push_back(fmt::format("line {}: {}", line_of(result.step), cut(result.step.source, 200)));
    }
    for (size_t k = 0; k < std::min(findings.size(), k_most_printed_findings + 1); ++k) {
      lines.push_back("  " + (k < k_most_printed_findings ? findings[k]
                                                          : fmt::format("{} {} more: use --report or --json",
                                                                        k_ellipsis, findings.size() - k)));
    }
  }
  return join(lines, "\n  ");
}

Json runs_json(const std::vector<FlowRun>& runs) {
  Json flows = Json::array();
  for (const FlowRun& run : runs) {
    Json& flow = flows.emplace_back(
        Json{{"file", run.file},
             {"ok", !run.fault},
             {"device", run.device},
             {"seconds", seconds(run.time)},
             {"stepsExecuted", std::ssize(run.results) - std::ranges::count_if(run.results, &StepResult::has_failed)}});
    if (!run.in_force.empty()) {
      flow["inForce"] = run.in_force;
    }
    for (const StepResult& result : run.results) {
      for (const std::string& finding : result.findings) {
        flow["findings"].push_back({{"file", result.step.file}, {"line", result.step.line}, {"text", finding}});
      }
    }
    if (const StepResult* failed = run.failed_step(); run.fault) {
      flow.update({{"code", code_name(run.fault->code)},
                   {"error", run.fault->message},
                   {"line", failed == nullptr ? 0 : failed->step.line},
                   {"lineIn", failed == nullptr ? run.file : failed->step.file}});
    }
  }
  const auto passed = std::ranges::count_if(runs, [](const FlowRun& run) { return !run.fault; });
  return {{"flows", flows}, {"passed", passed}, {"failed", std::ssize(runs) - passed}};
}

std::string junit_report(const std::vector<FlowRun>& runs) {
  std::string cases;
  Millis time{};
  for (const FlowRun& run : runs) {
    time += run.time;
    cases += fmt::format(R"(    <testcase classname="tapsight" name="{0}" file="{0}" time="{1:.3f}">)",
                         markup_text(run.file), seconds(run.time));
    if (const StepResult* failed = run.failed_step(); run.fault) {
      cases += fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", is_failure(run) ? "failure" : "error",
                           code_name(run.fault->code), markup_text(split(run.fault->message, '\n')[0]),
                           markup_text(fmt::format("{}\n{}\n\n{}", run.fault_place(), fault_text(*run.fault),
                                                   failed == nullptr ? "" : failed->last_screen)));
    }
    std::string log = "on " + run.device + (run.in_force.empty() ? "" : ", with " + run.in_force);
    for (const StepResult& result : run.results) {
      log += fmt::format("\n$ {}\n{}", result.step.source, result.answer);
    }
    cases += fmt::format("<system-out>{}</system-out></testcase>\n", markup_text(log));
  }
  const auto failures = std::ranges::count_if(runs, is_failure);
  const std::string totals =
      fmt::format(R"(name="tapsight" tests="{}" failures="{}" errors="{}" time="{:.3f}")", runs.size(), failures,
                  runs_json(runs)["failed"].get<int>() - failures, seconds(time));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} skipped=\"0\">\n{1}  "
      "</testsuite>\n</testsuites>\n",
      totals, cases);
}

}  // namespace tapsight
