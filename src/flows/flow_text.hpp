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
inline constexpr size_t k_max_flow_bytes = size_t{4} << 20U;

struct FlowStep {
  int line = 0;
  std::string source;  ///< The step's text with variables unexpanded, so it is safe to print.
  std::vector<std::string> words;
  std::string file;
  std::vector<std::string> secrets;  ///< The values of the step's variables with names such as PASSWORD or TOKEN.
};

using Variables = std::map<std::string, std::string>;

/// Variables come from `given`, else the environment, else the flow's `set`. Errors begin with `location` and the line.
Result<std::vector<FlowStep>> parse_flow(std::string_view text, const Variables& given, const std::string& location);

/// Quotes a text, if it needs that, so that a flow reads it as one word.
std::string flow_word(std::string_view text);

/// The first line of a recorded flow. A recording has only plain commands, so it is valid in format 1.
inline constexpr const char* k_recorded_flow_header = "# tapsight flow 1";

}  // namespace tapsight
