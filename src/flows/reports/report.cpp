#include <set>

#include "base/text.hpp"
#include "flows/reports/report_parts.hpp"
#include "flows/results.hpp"

namespace tapsight {
namespace {

std::string error_html(const Error& error) {
  return "<pre class=fault>" + markup_text(error_text(error)) + "</pre>";
}

std::string step_html(const FlowRun& run, const StepResult& result, std::string_view css_class, std::string note) {
  const std::string description = fmt::format("The screen after line {}", result.step.line);
  std::string body = answer_html(result.findings.empty() ? result.answer : join(result.findings, "\n"));
  if (result.error) {
    body = error_html(*result.error);
    note += result.is_tolerated ? ", and the flow went on" : "";
  }
  if (result.has_failed() && !result.last_screen.empty()) {
    body += "<p>The screen then:</p>" + answer_html(result.last_screen);
  }
  return fmt::format(
      "<li class={}><div><p><span class=line>{}</span> <code>{}</code> <span "
      "class=time>{}</span></p>{}</div>{}{}</li>\n",
      css_class, markup_text(run.line_label(result.step)), markup_text(result.step.source), note, body,
      picture_html(result.saved_jpeg, description, "Before"),
      picture_html(result.jpeg, description, result.saved_jpeg.empty() ? "" : "Now"));
}

std::string collapsed_html(const std::vector<std::string>& steps, std::string_view state) {
  if (steps.empty()) {
    return "";
  }
  return fmt::format("<details class=fold><summary>{} step{} {}</summary><ol>\n{}</ol></details>\n", steps.size(),
                     steps.size() == 1 ? "" : "s", state, join(steps, ""));
}

/// In a flow that failed, the steps that passed or were skipped are collapsed.
std::string steps_html(const FlowRun& run) {
  std::string html;
  std::vector<std::string> passed;
  for (const StepResult& result : run.results) {
    const std::string time = fmt::format("{} ms", result.time.count());
    if (result.has_failed() || !result.findings.empty()) {
      html += collapsed_html(passed, "passed") + "<ol>" + step_html(run, result, "failed", time) + "</ol>";
      passed.clear();
    } else {
      passed.push_back(step_html(run, result, "passed", time));
    }
  }
  html += run.error ? collapsed_html(passed, "passed") : "<ol>\n" + join(passed, "") + "</ol>";
  std::vector<std::string> skipped;
  std::ranges::transform(run.skipped, std::back_inserter(skipped),
                         [&](const FlowStep& step) { return step_html(run, {step}, "skipped", "not run"); });
  return html + collapsed_html(skipped, "not run");
}

std::string flow_html(const FlowRun& run, size_t number, bool open) {
  const bool steps_show_error = run.failed_step() != nullptr || run.only_findings;
  const std::string error = run.error && !steps_show_error ? error_html(*run.error) : "";
  const std::string device = run.device.empty() ? "" : ", on " + markup_text(run.device);
  const char* state = run.error ? "failed" : "passed";
  return fmt::format(
      "<details id=flow-{0}{1}><summary><b class={2}>{2}</b> {3} <span class=time>{4} steps, {5:.1f} "
      "s{6}</span></summary>{7}{8}</details>\n",
      number, open ? " open" : "", state, markup_text(run.file), run.results.size() + run.skipped.size(),
      seconds(run.time), device, error + answer_html(join(run.remarks(), "\n")), steps_html(run));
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
    if (run.error) {
      failed += flow_html(run, i + 1, true);
      links += fmt::format("<a href=#flow-{}>{}</a>", i + 1, markup_text(run.failure_location()));
      ++failures;
    } else {
      passed += flow_html(run, i + 1, runs.size() == 1);
    }
    devices.insert(run.device);
  }
  devices.erase("");
  std::string title = "No flow was run";
  std::string device_list;
  if (!devices.empty()) {
    title = fmt::format("{} of {} flow{} passed", runs.size() - failures, runs.size(), runs.size() == 1 ? "" : "s");
    device_list = ", on " + cut(join(devices, ", "), 200);
  }
  return report_page(title, device_list,
                     (failures > 1 ? "<nav aria-label=Failures>" + links + "</nav>" : "") + failed + passed);
}

}  // namespace tapsight
