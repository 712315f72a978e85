#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "screen/render/diff.hpp"

namespace tapsight {

inline constexpr size_t k_kept_log_lines = 1000;

/// A `!` line that is added to the next answer.
struct Notice {
  std::string kind;
  std::string text;

  std::string line() const;
};

/// The app's recent log, and the notices that no answer has carried yet.
struct Journal {
  std::deque<Report> lines;
  uint64_t written = 0;                        ///< How many lines there have ever been.
  std::map<std::string, uint64_t> read_up_to;  ///< By caller.
  std::optional<Report> last_rewrite;          ///< The latest that changed a text's meaning. It is not saved.
  std::vector<Notice> notices;
  size_t notices_dropped = 0;

  void add(Report report);

  /// Gives notice if a field no longer means what was typed in it.
  bool check_field(std::string_view typed, std::string_view now);

  /// An app that logs each key has logged every beginning of a secret, from the line with this number on.
  void mask_prefixes(const std::string& secret, uint64_t first_line);
  void restart_log();
  void notify(Notice notice);

  /// A toast that is among the lines that have come or changed since `before` needs no notice.
  void drop_toasts_on(const Screen& screen, const Shown* before);

  std::vector<Notice> take_notices();
};

}  // namespace tapsight
