#include "verbs/check/fault_options.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

Result<std::set<std::string>> read_rule_names(const Arguments& arguments, const char* option) {
  std::set<std::string> rules;
  for (const std::string& list : arguments.texts(option)) {
    for (const std::string& spelling : split(list, ',')) {
      const std::string rule = normalize_space(spelling);
      if (rule != k_advice) {
        TRY(Arguments{arguments.command, {rule}}.require_choice("a rule", {k_rule_names.begin(), k_rule_names.end()}));
      }
      rules.insert(rule);
    }
  }
  return rules;
}

}  // namespace

Options fault_options() {
  return {repeated({"--rules", "RULES", "Apply only these rules, separated by commas"}),
          repeated({"--skip", "RULES", "Apply all rules but these; accessibility stands for all advice"}),
          {"--accept", "FILE", "Ignore the faults whose lines are in this file"}};
}

Result<FaultFilter> read_fault_filter(const Arguments& arguments) {
  FaultFilter filter{TRY(read_rule_names(arguments, "--rules")), TRY(read_rule_names(arguments, "--skip"))};
  if (!filter.chosen_rules.empty() && std::ranges::includes(filter.skipped_rules, filter.chosen_rules)) {
    return arguments.misuse("--skip leaves none of the --rules");
  }
  if (arguments.has("--accept")) {
    filter.accepted = TRY(read_accepted_faults(arguments.text("--accept")));
  }
  return filter;
}

}  // namespace tapsight
