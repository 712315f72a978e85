#pragma once

#include <memory>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace tapsight {

/// A saved line's text, in which placeholders such as `<n>` stand for the parts that change: docs/checking.md.
class Pattern {
 public:
  explicit Pattern(const std::string& pattern);

  bool matches(const std::string& text) const;

 private:
  std::shared_ptr<const re2::RE2> m_regex;
  std::vector<std::string> m_saved_moments;  ///< The text of each `<now TEXT>`.
};

size_t count_placeholders(const std::string& pattern);

/// Whether the pattern can match any text but its own.
bool is_pattern(const std::string& pattern);

/// Replaces what cannot be the same in another run: the present time and date, ages, local ports and long ids.
std::string to_pattern(const std::string& text);

/// A pattern that matches all the texts, and has a placeholder only where they differ.
std::string common_pattern(const std::vector<std::string>& texts);

/// The text as format 1 saved it, which replaced every date and time.
std::string to_format_1(std::string text);

}  // namespace tapsight
