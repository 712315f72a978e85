#include "inspect/saved_screen.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_screens_heading = "# tapsight screens ";
constexpr int k_screens_version = 1;

/// Replaces what differs between two runs of an unchanged app: ids, ports, dates and times.
std::string with_placeholders(std::string text) {
  static const std::string month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\\.?";
  static const std::string day = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
  static const RE2 id(R"((?i)\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,})\b)");
  static const RE2 port(R"((\b(?:localhost|127\.0\.0\.1)):\d+)");
  static const RE2 date(day + R"((?:\b\d{4}-\d\d-\d\dT?|\b\d\d?[/.]\d\d?[/.]\d{4}\b|\b)" + month +
                        R"( \d\d?(?:, \d{4})?\b|\b\d\d? )" + month + R"((?: \d{4})?\b))");
  static const RE2 time(
      R"((?i)\b\d\d?:\d\d(?::\d\d(?:\.\d+)?Z?)?(?:\PL?[ap]\.?m\b\.?)?|\b(?:\d+|an?) ?(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?) ago\b|\bjust now\b)");
  RE2::GlobalReplace(&text, id, "<id>");
  RE2::GlobalReplace(&text, port, R"(\1:<port>)");
  // A date in the 1900s is kept, since it is either constant or a bug, such as a timestamp of 0.
  if (static const RE2 old_year(R"(\b19\d\d\b)"); !RE2::PartialMatch(text, old_year)) {
    RE2::GlobalReplace(&text, date, "<date>");
  }
  RE2::GlobalReplace(&text, time, "<time>");
  return text;
}

Rect rounded_rect(const Rect& frame) {
  return {std::round(frame.x), std::round(frame.y), std::round(frame.width), std::round(frame.height)};
}

std::string line_with_frame(const SavedLine& line) {
  return fmt::format("{} {}\n", line.text, frame_text(line.frame));
}

}  // namespace

bool has_placeholders(const std::string& text) {
  static const RE2 placeholder("<(id|port|date|time)>");
  return RE2::PartialMatch(text, placeholder);
}

SavedScreen saved_screen(const Screen& screen, const Json& faults, const std::vector<std::string>& errors) {
  const OutlineOptions uncut{.budget = 0};
  SavedScreen saved;
  saved.lines.push_back({with_placeholders(header_line(screen))});
  for (const Entry& entry : screen.entries) {
    if (!is_listed(screen, entry, uncut)) {
      continue;
    }
    SavedLine line{with_placeholders(entry_body(screen, entry, uncut)), rounded_rect(screen.node(entry).frame)};
    for (const List& list : screen.lists) {
      if (std::ranges::any_of(list.rows, [&](int row) { return screen.tree.contains(row, entry.node); })) {
        line.list = line.list.unite(list.bounds);
      }
    }
    if (!line.text.empty()) {
      saved.lines.push_back(std::move(line));
    }
  }
  for (Json fault : faults) {
    fault.erase("ref");
    saved.faults.push_back({with_placeholders(fault_line(fault)), fault.at("frame")});
  }
  for (const std::string& error : errors) {
    const std::string line = quote(cut(with_placeholders(normalize_space(split(error, '\n')[0])), 200));
    if (std::ranges::count(saved.errors, line) == 0) {
      saved.errors.push_back(line);
    }
  }
  return saved;
}

std::string screens_text(const std::vector<SavedScreen>& screens) {
  std::string text = fmt::format("{}{}\n", k_screens_heading, k_screens_version);
  for (const SavedScreen& screen : screens) {
    text += "\n$ " + screen.step + "\n";
    for (const SavedLine& line : screen.lines) {
      text += line.frame == Rect() ? line.text + "\n" : line_with_frame(line);
    }
    for (const SavedLine& fault : screen.faults) {
      text += "! fault " + line_with_frame(fault);
    }
    for (const std::string& error : screen.errors) {
      text += "! error " + error + "\n";
    }
  }
  return text;
}

Result<std::vector<SavedScreen>> parse_screens(std::string_view text, const std::string& error_prefix) {
  static const RE2 with_frame(R"((.*) \((-?\d+),(-?\d+) (\d+)x(\d+)\))");
  std::vector<SavedScreen> screens;
  int line_number = 0;
  for (std::string line : split(text, '\n')) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    const auto parse_error = [&, at = ++line_number](std::string_view cause) {
      return fail(Code::bad_input, fmt::format("{}{}: {}", error_prefix, at, cause),
                  "save it again with run --save-screens");
    };
    SavedLine saved{line};
    const bool has_frame = RE2::FullMatch(line, with_frame, &saved.text, &saved.frame.x, &saved.frame.y,
                                          &saved.frame.width, &saved.frame.height);
    if (line_number == 1 && line != fmt::format("{}{}", k_screens_heading, k_screens_version)) {
      return parse_error(line.starts_with(k_screens_heading) ? "it is from a newer tapsight"
                                                             : "it is not a file of saved screens");
    }
    if (line.empty() || line.starts_with("# ")) {
      continue;
    }
    if (line.starts_with("$ ")) {
      screens.push_back({line.substr(2)});
    } else if (!screens.empty() && line.starts_with("! error ")) {
      screens.back().errors.push_back(line.substr(8));
    } else if (screens.empty() || !(has_frame || screens.back().lines.empty() || line.starts_with("App"))) {
      return parse_error(line.starts_with("<<<<<<<") ? "it has a merge conflict"
                                                     : quote(cut(line, 60)) + " is not a screen's line");
    } else if (line.starts_with("! fault ")) {
      screens.back().faults.push_back({saved.text.substr(8), saved.frame});
    } else {
      screens.back().lines.push_back(std::move(saved));
    }
  }
  return screens;
}

}  // namespace tapsight
