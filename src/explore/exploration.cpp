#include "explore/exploration.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_findings = 2000;

}  // namespace

std::string finding_key(const Json& fault, const Survey& survey) {
  const std::string rule = text_at(fault, "rule");
  if (rule == "contrast") {
    return rule + text_at(fault, "detail");
  }
  if (rule == "blank" || rule == "error-page") {
    return rule + survey.route + (rule == "blank" ? "" : text_at(fault, "detail"));
  }
  if (rule == "exception") {  // The end of a message may tell what came before it.
    return rule + without_digits(cut(text_at(fault, "label"), 80)) + text_at(fault, "detail");
  }
  return without_digits(fault_key(fault));
}

void Exploration::add_finding(const Json& fault, const Survey& survey, int screen, const std::vector<Steps>& ways) {
  const std::string key = finding_key(fault, survey);
  if (filter.skips(fault) || filter.accepted.has(fault)) {
    filtered_faults.insert(key);
    return;
  }
  if (const auto known = std::ranges::find(findings, key, &Finding::key); known != findings.end()) {
    if (screen != known->screen && screen >= 0) {
      known->other_screens.insert(screen);
    }
  } else if (findings.size() < k_max_findings || !flag_at(fault, "advice")) {
    findings.push_back({.fault = fault, .key = key, .screen = screen, .ways = ways});
  }
}

void Exploration::note_held_requests(const Survey& survey) {
  held_requests += survey.held_requests.size();
  if (first_held_request.empty() && !survey.held_requests.empty()) {
    first_held_request = survey.held_requests[0];
  }
}

Millis Exploration::estimate_replay_time() const {
  std::set<int> screens;
  for (const size_t index : printed_findings()) {
    screens.insert(findings[index].screen);
  }
  return start_time / std::max(1, starts) * 2 * static_cast<int>(screens.size());
}

std::vector<size_t> Exploration::printed_findings() const {
  std::vector<size_t> printed;
  std::set<std::string> rules;
  for (const bool is_advice : {false, true}) {
    for (size_t i = 0; i < findings.size(); ++i) {
      if (findings[i].is_advice() == is_advice &&
          (!is_advice || rules.insert(text_at(findings[i].fault, "rule")).second)) {
        printed.push_back(i);
      }
    }
  }
  return printed;
}

}  // namespace tapsight
