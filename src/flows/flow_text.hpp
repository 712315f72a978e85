#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.hpp"

// Splits the text of a flow into steps and words. See docs/flows.md.

namespace tapsight {

inline constexpr int k_flow_version = 3;
inline constexpr size_t k_max_flow_bytes = size_t{4} << 20U;

/// After a line that is `k_dialogs_header`, only the steps that end in `k_dialog_mark` may act in a dialog. Both are
/// comments, so that an older tapsight can still run the flow.
inline constexpr std::string_view k_dialogs_header = "# dialogs are marked";
inline constexpr std::string_view k_dialog_mark = "# in dialog";

struct FlowStep {
  int line = 0;
  std::string source;  ///< The step's text with variables unexpanded, so it is safe to print.
  std::vector<std::string> words;
  std::string file;
  std::vector<std::string> secrets;  ///< The values of the step's variables with names such as PASSWORD or TOKEN.
  bool avoids_dialogs = false;
};

using Variables = std::map<std::string, std::string>;

/// A variable comes from `preset` (`--var`), else the flow's `set`, else the environment, else the flow's `default`.
/// Errors begin with `location`.
Result<std::vector<FlowStep>> parse_flow(std::string_view text, const Variables& preset, const std::string& location);

/// Quotes a text, if it needs that, so that a flow reads it as one word.
std::string flow_word(std::string_view text);

}  // namespace tapsight
