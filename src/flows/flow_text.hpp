#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

// The text of a flow: docs/flows.md.

namespace tapsight {

inline constexpr int k_flow_version = 2;
inline constexpr size_t k_largest_flow = size_t{4} << 20U;

struct FlowStep {
  int line = 0;
  std::string source;  ///< The step's text with variables unexpanded, so it is safe to print.
  std::vector<std::string> words;
  std::string file;
  std::vector<std::string> secrets;  ///< The values of its variables that are named as secrets are.
};

using Variables = std::map<std::string, std::string>;

/// Variables come from `given`, else the environment, else the flow's `set`. Errors begin with `place` and the line.
Result<std::vector<FlowStep>> parse_flow(std::string_view text, const Variables& given, const std::string& place);

/// Text as one word of a flow.
std::string flow_word(std::string_view text);

/// For a flow of plain commands, which is all that format 1 has.
std::string flow_heading();

}  // namespace tapsight
