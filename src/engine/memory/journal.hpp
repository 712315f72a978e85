#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "engine/memory/notice.hpp"
#include "screen/render/diff.hpp"

namespace tapsight {

inline constexpr size_t k_max_log_lines = 1000;

/// An error's message, followed by the file names and positions of the innermost `frames` frames of its trace.
std::string error_summary(const std::string& trace, int frames);

/// The app's recent log, and the notices that no answer has carried yet.
struct Journal {
  std::deque<Report> lines;
  uint64_t written = 0;                        ///< How many lines there have ever been.
  uint64_t page_start = 0;                     ///< The value of `written` when the page was loaded.
  std::map<std::string, uint64_t> read_up_to;  ///< By caller: the value of `written` when it last read the log.
  std::optional<Report> last_rewrite;          ///< The app's latest change to the meaning of a typed text. Not saved.
  std::vector<Notice> notices;
  size_t notices_dropped = 0;

  void add(Report report);

  /// The error lines that were written after the first `count` lines, as far as they are kept.
  std::vector<Report> errors_after(uint64_t count) const;

  /// Adds a notice and returns true if a field's text no longer means what was typed.
  bool check_field(std::string_view typed, std::string_view now);

  /// Masks the secret's prefixes in the log from `first_line` on, since an app may log a field after each key press.
  void mask_prefixes(const std::string& secret, uint64_t first_line);
  void restart_log();
  void notify(Notice notice);

  /// Drops the notices of toasts that the difference from `before` already prints.
  void drop_toasts_on(const Screen& screen, const Shown* before);

  std::vector<Notice> take_notices();
};

}  // namespace tapsight
