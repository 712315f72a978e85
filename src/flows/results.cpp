#include "flows/results.hpp"

#include <re2/re2.h>
#include <pugixml.hpp>

#include <sstream>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_printed_findings = 15;

/// A flow that fails because of what is on screen is a JUnit failure. One that lost its device is an error.
bool is_junit_failure(const FlowRun& run) {
  return run.error && is_screen_failure(run.error->code);
}

/// Replaces the bytes and the characters that XML forbids even when they are escaped.
std::string xml_text(std::string text) {
  while (const std::optional<size_t> invalid = first_invalid_byte(text)) {
    text.replace(*invalid, 1, "\uFFFD");
  }
  RE2::GlobalReplace(&text, R"([\x00-\x09\x0B-\x1F\x{FFFE}\x{FFFF}])", "\uFFFD");
  return text;
}

pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                           const std::vector<std::pair<const char*, std::string>>& attributes) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    element.append_attribute(key) = xml_text(value).c_str();
  }
  return element;
}

void add_test_case(pugi::xml_node suite, const FlowRun& run) {
  pugi::xml_node test = add_element(suite, "testcase",
                                    {{"classname", "tapsight"},
                                     {"name", run.file},
                                     {"file", run.file},
                                     {"time", fmt::format("{:.3f}", seconds(run.time))}});
  if (run.error) {
    const StepResult* failed = run.failed_step();
    const std::string details = fmt::format("{}\n{}\n\n{}", run.failure_location(), error_text(*run.error),
                                            failed == nullptr ? "" : failed->last_screen);
    add_element(test, is_junit_failure(run) ? "failure" : "error",
                {{"type", std::string(code_name(run.error->code))}, {"message", split(run.error->message, '\n')[0]}})
        .text() = xml_text(details).c_str();
  }
  std::string log = "on " + run.device;
  append_line(log, join(run.remarks(), "\n"));
  for (const StepResult& result : run.results) {
    log += fmt::format("\n$ {}\n{}", result.step.source, result.answer);
  }
  test.append_child("system-out").text() = xml_text(log).c_str();
}

}  // namespace

std::string error_text(const Error& error) {
  return error.message + (error.hint.empty() ? "" : "\nhint: " + error.hint);
}

void FlowRun::add_notices(const Json& data, size_t step) {
  for (Notice& notice : notices_in(data)) {
    notices.push_back({step, std::move(notice)});
  }
}

bool FlowRun::has_played_step() const {
  // Maestro, whose steps have no words, passes a flow in which every step was optional and failed.
  return std::ranges::any_of(results, [](const StepResult& result) {
    return !result.is_condition && (!result.error || result.step.words.empty());
  });
}

std::vector<std::string> FlowRun::remarks() const {
  std::vector<std::string> lines;
  if (!in_force.empty()) {
    lines.push_back("in force from before: " + in_force);
  }
  if (!error && !has_played_step()) {
    lines.emplace_back("no step ran");
  }
  if (compared_coverage) {
    lines.push_back("compared " + compared_coverage->text());
  }
  if (compared_coverage && saved.version == 1) {
    lines.emplace_back("its screens are in format 1, which has only what is in view, and no colours, dates or toasts");
  }
  if (saved_coverage) {
    lines.push_back("saved " + saved_coverage->text());
  }
  return lines;
}

const StepResult* FlowRun::failed_step() const {
  const auto found = std::ranges::find_if(results, &StepResult::has_failed);
  return found == results.end() ? nullptr : &*found;
}

std::string FlowRun::failure_location() const {
  const StepResult* failed = failed_step();
  if (failed == nullptr) {
    return file;
  }
  const FlowStep& step = failed->step;
  return fmt::format("{}:{}: {}{}", step.file, step.line, cut(step.source, 200),
                     step.file == file ? "" : " (in " + file + ")");
}

std::string FlowRun::line_label(const FlowStep& step) const {
  return (step.file == file ? "" : Path(step.file).filename().string() + ":") + std::to_string(step.line);
}

std::string FlowRun::findings_text() const {
  std::vector<std::string> lines;
  for (const StepResult& result : results) {
    const std::vector<std::string>& findings = result.findings;
    if (!findings.empty()) {
      lines.push_back(fmt::format("line {}: {}", line_label(result.step), cut(result.step.source, 200)));
    }
    const size_t printed = std::min(findings.size(), k_max_printed_findings);
    for (const std::string& finding : std::span(findings).first(printed)) {
      lines.push_back("  " + finding);
    }
    if (printed < findings.size()) {
      lines.push_back(fmt::format("  {} {} more: use --report or --json", k_ellipsis, findings.size() - printed));
    }
  }
  return join(lines, "\n  ");
}

Json runs_json(const std::vector<FlowRun>& runs) {
  Json flows = Json::array();
  for (const FlowRun& run : runs) {
    Json& flow = flows.emplace_back(
        Json{{"file", run.file},
             {"ok", !run.error},
             {"device", run.device},
             {"seconds", seconds(run.time)},
             {"stepsExecuted", std::ssize(run.results) - std::ranges::count_if(run.results, &StepResult::has_failed)}});
    if (!run.in_force.empty()) {
      flow["inForce"] = run.in_force;
    }
    if (run.compared_coverage) {
      flow["compared"] = *run.compared_coverage;
    }
    for (const StepResult& result : run.results) {
      for (const std::string& finding : result.findings) {
        flow["findings"].push_back({{"file", result.step.file}, {"line", result.step.line}, {"text", finding}});
      }
    }
    if (run.error) {
      const StepResult* failed = run.failed_step();
      const FlowStep step = failed == nullptr ? FlowStep{.file = run.file} : failed->step;
      flow.update({{"code", code_name(run.error->code)},
                   {"error", run.error->message},
                   {"line", step.line},
                   {"lineIn", step.file}});
    }
  }
  const auto passed = std::ranges::count_if(runs, [](const FlowRun& run) { return !run.error; });
  return {{"flows", flows}, {"passed", passed}, {"failed", std::ssize(runs) - passed}};
}

std::string junit_report(const std::vector<FlowRun>& runs) {
  Millis time{};
  ptrdiff_t failed = 0;
  for (const FlowRun& run : runs) {
    time += run.time;
    failed += run.error ? 1 : 0;
  }
  const ptrdiff_t failures = std::ranges::count_if(runs, is_junit_failure);  // JUnit calls the rest errors.
  const std::vector<std::pair<const char*, std::string>> totals = {{"name", "tapsight"},
                                                                   {"tests", std::to_string(runs.size())},
                                                                   {"failures", std::to_string(failures)},
                                                                   {"errors", std::to_string(failed - failures)},
                                                                   {"time", fmt::format("{:.3f}", seconds(time))}};
  pugi::xml_document document;
  pugi::xml_node suite = add_element(add_element(document.root(), "testsuites", totals), "testsuite", totals);
  suite.append_attribute("skipped") = 0;
  for (const FlowRun& run : runs) {
    add_test_case(suite, run);
  }
  std::ostringstream xml;
  document.save(xml, "  ", pugi::format_default | pugi::format_no_declaration);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + xml.str();
}

}  // namespace tapsight
