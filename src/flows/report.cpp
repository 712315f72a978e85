#include <fmt/chrono.h>

#include <set>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "flows/results.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_report_style =
#include "report_style.inc"
    ;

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
  return answer.empty() ? "" : "<pre>" + html + "</pre>";
}

std::string fault_html(const Error& fault) {
  return "<pre class=fault>" + markup_text(fault_text(fault)) + "</pre>";
}

std::string picture_html(const std::string& jpeg, int line, std::string_view caption) {
  const std::string image = fmt::format(
      R"(<img tabindex=0 alt="The screen after line {}" src="data:image/jpeg;base64,{}">)", line, to_base64(jpeg));
  return jpeg.empty()      ? ""
         : caption.empty() ? image
                           : fmt::format("<figure><figcaption>{}</figcaption>{}</figure>", caption, image);
}

std::string step_html(const FlowRun& run, const StepResult& result, const char* state) {
  const std::string note = std::string_view(state) == "skipped"
                               ? "not run"
                               : fmt::format("{} ms{}", result.time.count(),
                                             result.fault && result.forgiven ? ", and the flow went on" : "");
  return fmt::format(
      "<li class={}><div><p><span class=line>{}</span> <code>{}</code> <span "
      "class=time>{}</span></p>{}{}</div>{}{}</li>\n",
      state, markup_text(run.line_of(result.step)), markup_text(result.step.source), note,
      result.fault ? fault_html(*result.fault)
                   : answer_html(result.findings.empty() ? result.answer : join(result.findings, "\n")),
      result.has_failed() && !result.last_screen.empty() ? "<p>The screen then:</p>" + answer_html(result.last_screen)
                                                         : "",
      picture_html(result.earlier_jpeg, result.step.line, "Before"),
      picture_html(result.jpeg, result.step.line, result.earlier_jpeg.empty() ? "" : "Now"));
}

std::string folded_html(const std::string& steps, size_t count, std::string_view state) {
  return count == 0 ? ""
                    : fmt::format("<details class=fold><summary>{} step{} {}</summary><ol>\n{}</ol></details>\n", count,
                                  count == 1 ? "" : "s", state, steps);
}

/// In a flow that failed, only the steps that matter are unfolded.
std::string steps_html(const FlowRun& run) {
  std::string html;
  std::string passed;
  size_t count = 0;
  for (const StepResult& result : run.results) {
    if (result.has_failed() || !result.findings.empty()) {
      html += folded_html(std::exchange(passed, ""), std::exchange(count, 0), "passed");
      html += "<ol>" + step_html(run, result, "failed") + "</ol>";
    } else {
      passed += step_html(run, result, "passed");
      ++count;
    }
  }
  html += run.fault ? folded_html(passed, count, "passed") : "<ol>\n" + passed + "</ol>";
  std::string unreached;
  for (const FlowStep& step : run.unreached) {
    unreached += step_html(run, {step}, "skipped");
  }
  return html + folded_html(unreached, run.unreached.size(), "not run");
}

std::string flow_html(const FlowRun& run, size_t number, bool open) {
  const bool shows_its_fault =
      run.failed_step() != nullptr || (run.only_findings && run.fault && run.fault->message == run.findings_text());
  return fmt::format(
      "<details id=flow-{0}{1}><summary><b class={2}>{2}</b> {3} <span class=time>{4} steps, {5:.1f} "
      "s{6}</span></summary>{7}{8}</details>\n",
      number, open ? " open" : "", run.fault ? "failed" : "passed", markup_text(run.file),
      run.results.size() + run.unreached.size(), seconds(run.time),
      run.device.empty() ? "" : ", on " + markup_text(run.device),
      run.fault && !shows_its_fault ? fault_html(*run.fault) : "", steps_html(run));
}

}  // namespace

std::string html_report(const std::vector<FlowRun>& runs) {
  std::string failed;
  std::string passed;
  std::string links;
  size_t failures = 0;
  std::set<std::string> devices;
  for (size_t i = 0; i < runs.size(); ++i) {
    const FlowRun& run = runs[i];
    (run.fault ? failed : passed) += flow_html(run, i + 1, run.fault || runs.size() == 1);
    links += run.fault ? fmt::format("<a href=#flow-{}>{}</a>", i + 1, markup_text(run.fault_place())) : "";
    failures += run.fault ? 1 : 0;
    devices.insert(run.device);
  }
  devices.erase("");
  const std::string title = devices.empty() ? "No flow was run"
                                            : fmt::format("{} of {} {} passed", runs.size() - failures, runs.size(),
                                                          runs.size() == 1 ? "flow" : "flows");
  return fmt::format(
      R"(<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>tapsight: {0}</title><style>{1}</style><h1>{0}</h1>
<p class=time>{2:%Y-%m-%d %H:%M:%S} UTC{3}, tapsight {4}</p>
{5}{6}{7})",
      title, k_report_style, fmt::gmtime(std::time(nullptr)),
      devices.empty() ? "" : ", on " + markup_text(cut(join(devices, ", "), 200)), TAPSIGHT_VERSION,
      failures > 1 ? "<nav aria-label=Failures>" + links + "</nav>" : "", failed, passed);
}

}  // namespace tapsight
