#include "flows/results.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_report_style =
#include "report_style.inc"
    ;

constexpr size_t k_most_printed_findings = 15;

/// A flow that fails because of what is on screen is a JUnit failure. One that lost its device is an error.
bool is_failure(const FlowRun& run) {
  return run.fault && exit_status(run.fault->code) == 1;
}

std::string fault_text(const Error& fault) {
  return fault.message + (fault.hint.empty() ? "" : "\nhint: " + fault.hint);
}

std::string answer_html(const std::string& answer) {
  std::string html;
  for (const std::string& line : split(answer, '\n')) {
    const char* kind = line.starts_with("+ ")   ? "came"
                       : line.starts_with("- ") ? "went"
                       : line.starts_with("~ ") ? "changed"
                       : line.starts_with("! ") ? "news"
                                                : "same";
    html += fmt::format("<span class={}>{}</span>\n", kind, markup_text(line));
  }
  return "<pre>" + html + "</pre>";
}

std::string picture_html(const std::string& jpeg, int line, std::string_view caption) {
  const std::string image = fmt::format(
      R"(<img tabindex=0 alt="The screen after line {}" src="data:image/jpeg;base64,{}">)", line, to_base64(jpeg));
  return jpeg.empty()      ? ""
         : caption.empty() ? image
                           : fmt::format("<figure><figcaption>{}</figcaption>{}</figure>", caption, image);
}

std::string step_html(const FlowRun& run, size_t index) {
  const FlowStep& step = run.steps[index];
  const bool tried = index < run.results.size();
  const bool failed = run.failed_at_step() && index + 1 == run.results.size();
  const StepResult result = tried ? run.results[index] : StepResult();
  return fmt::format(
      "<li class={}><div><p><span class=line>{}</span> <code>{}</code> <span "
      "class=time>{}</span></p>{}{}</div>{}{}</li>\n",
      failed || !result.findings.empty() ? "failed"
      : tried                            ? "passed"
                                         : "skipped",
      step.line, markup_text(step.source), tried ? fmt::format("{} ms", result.time.count()) : "not run",
      failed  ? "<pre class=fault>" + markup_text(fault_text(*run.fault)) + "</pre>"
      : tried ? answer_html(result.findings.empty() ? result.answer : join(result.findings, "\n"))
              : "",
      failed && !run.last_screen.empty() ? "<p>The screen then:</p>" + answer_html(run.last_screen) : "",
      picture_html(result.earlier_jpeg, step.line, "Before"),
      picture_html(result.jpeg, step.line, result.earlier_jpeg.empty() ? "" : "Now"));
}

std::string flow_html(const FlowRun& run, bool open) {
  std::string steps;
  for (size_t i = 0; i < run.steps.size(); ++i) {
    steps += step_html(run, i);
  }
  return fmt::format(
      "<details{0}><summary><b class={1}>{1}</b> {2} <span class=time>{3} steps, {4:.1f} s, "
      "{5}</span></summary>{6}<ol>\n{7}</ol></details>\n",
      open ? " open" : "", run.fault ? "failed" : "passed", markup_text(run.file), run.steps.size(), seconds(run.time),
      markup_text(run.device),
      run.fault && run.results.empty() ? "<pre class=fault>" + markup_text(fault_text(*run.fault)) + "</pre>" : "",
      steps);
}

}  // namespace

std::string FlowRun::fault_place() const {
  const FlowStep* step = !failed_at_step() ? nullptr : &steps[results.size() - 1];
  return step == nullptr ? file : fmt::format("{}:{}: {}", file, step->line, cut(step->source, 200));
}

std::string FlowRun::findings_text() const {
  std::vector<std::string> lines;
  for (size_t i = 0; i < results.size(); ++i) {
    const std::vector<std::string>& findings = results[i].findings;
    if (!findings.empty()) {
      lines.push_back(fmt::format("line {}: {}", steps[i].line, cut(steps[i].source, 200)));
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
    Json& flow = flows.emplace_back(Json{{"file", run.file},
                                         {"ok", !run.fault},
                                         {"device", run.device},
                                         {"seconds", seconds(run.time)},
                                         {"stepsExecuted", run.results.size() - (run.failed_at_step() ? 1 : 0)}});
    for (size_t i = 0; i < run.results.size(); ++i) {
      for (const std::string& finding : run.results[i].findings) {
        flow["findings"].push_back({{"line", run.steps[i].line}, {"text", finding}});
      }
    }
    if (run.fault) {
      flow.update({{"code", code_name(run.fault->code)},
                   {"error", run.fault->message},
                   {"line", !run.failed_at_step() ? 0 : run.steps[run.results.size() - 1].line}});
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
    if (run.fault) {
      cases += fmt::format(
          R"(<{0} type="{1}" message="{2}">{3}</{0}>)", is_failure(run) ? "failure" : "error",
          code_name(run.fault->code), markup_text(split(run.fault->message, '\n')[0]),
          markup_text(fmt::format("{}\n{}\n\n{}", run.fault_place(), fault_text(*run.fault), run.last_screen)));
    }
    std::string log = "on " + run.device;
    for (size_t i = 0; i < run.results.size(); ++i) {
      log += fmt::format("\n$ {}\n{}", run.steps[i].source, run.results[i].answer);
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

std::string html_report(const std::vector<FlowRun>& runs) {
  std::string flows;
  for (const bool failed : {true, false}) {
    for (const FlowRun& run : runs) {
      flows += run.fault.has_value() == failed ? flow_html(run, failed || runs.size() == 1) : "";
    }
  }
  return fmt::format(
      R"(<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>tapsight: {0}</title><style>{1}</style><h1>{0}</h1>
{2})",
      fmt::format("{} of {} {} passed", runs_json(runs)["passed"].get<int>(), runs.size(),
                  runs.size() == 1 ? "flow" : "flows"),
      k_report_style, flows);
}

}  // namespace tapsight
