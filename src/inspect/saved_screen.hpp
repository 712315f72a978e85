#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "inspect/fault.hpp"

// A flow's screens as text, for `run --save-screens` and `--against`: docs/checking.md.

namespace tapsight {

struct SavedLine {
  std::string text;  ///< As in an outline, without its ref, and with placeholders such as `<time>` and `<id>`.
  Rect frame;
  Rect list;  ///< The bounds of the list around the line. They are not saved in the file.
};

struct SavedScreen {
  std::string step;
  std::vector<SavedLine> lines;
  std::vector<SavedLine> faults;    ///< A line as `check` prints it, and its element's frame.
  std::vector<std::string> errors;  ///< What the app logged during the step.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedLine, text, frame, list)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedScreen, step, lines, faults, errors)

SavedScreen saved_screen(const Screen& screen, const Json& faults, const std::vector<std::string>& errors);

/// Whether a date, a time, a port or an id in the text was replaced by a placeholder.
bool has_placeholders(const std::string& text);

std::string screens_text(const std::vector<SavedScreen>& screens);

/// An error's message begins with `error_prefix` and the line number.
Result<std::vector<SavedScreen>> parse_screens(std::string_view text, const std::string& error_prefix);

}  // namespace tapsight
