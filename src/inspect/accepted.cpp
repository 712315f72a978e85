#include "inspect/accepted.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {

bool AcceptedFaults::has(const Json& fault) const {
  const std::string condition = text_at(fault, "condition");
  return std::ranges::any_of(std::array{text_at(fault, "rule"), fault_key(fault)}, [&](const std::string& key) {
    return keys.contains(key) || keys.contains(condition + " " + key);
  });
}

bool FaultFilter::skips(const Json& fault) const {
  const auto is_in = [&](const std::set<std::string>& rules) {
    return rules.contains(text_at(fault, "rule")) || (flag_at(fault, "advice") && rules.contains(k_advice));
  };
  return (!chosen_rules.empty() && !is_in(chosen_rules)) || is_in(skipped_rules);
}

Result<AcceptedFaults> read_accepted_faults(const Path& file) {
  static const RE2 heading(R"(# tapsight accepted (\d+))");
  static const RE2 ignored_line(
      R"(|#.*|(error: )?\d+ faults?\b.*|hint: .*|! .*|… .*|(swept|not swept|advice|only what).*)");
  static const RE2 fault(R"(([a-z-]+=\S+ )?([a-z-]+)(?: @\d+)?((?:"(?:[^"\\]|\\.)*"|[^":])*)(?::.*)?)");
  AcceptedFaults accepted;
  int line_number = 0;
  for (const std::string& text : split(TRY(read_text_file(file, size_t{1} << 20U)), '\n')) {
    const std::string line = normalize_space(text);
    ++line_number;
    if (int version = 1; RE2::FullMatch(line, heading, &version) && version != 1) {
      return fail(Code::bad_input, display_path(file) + " is from a newer tapsight", "update tapsight");
    }
    std::string condition;
    std::string rule;
    std::string element;
    if (RE2::FullMatch(line, ignored_line)) {
      continue;
    }
    if (!RE2::FullMatch(line, fault, &condition, &rule, &element) || std::ranges::count(k_rule_names, rule) == 0) {
      return fail(Code::bad_input,
                  fmt::format("{}:{}: {} is not a fault", display_path(file), line_number, quote(cut(line, 60))),
                  "copy a line that check prints, or write a rule: " + join(k_rule_names, " "));
    }
    accepted.keys.insert(fmt::format("{}{}{}", condition, rule, element));
  }
  return accepted;
}

}  // namespace tapsight
