#include "inspect/saved/screens_file.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr const char* k_frame_regex = R"(\((-?\d+),(-?\d+) (\d+)x(\d+)\))";

std::string saved_line_text(const SavedLine& line) {
  using Kind = SavedLine::Kind;
  std::string text = line.text;
  if (line.is_row()) {
    text = (line.kind == Kind::required_row ? "rows " : "maybe ") + text;
  } else if (line.kind == Kind::moving) {
    text += " (moves)";
  } else if (line.frame != Rect() || !text.starts_with("App:")) {
    text += " " + frame_text(line.frame);
  }
  return text + (line.colours.empty() ? "" : " " + line.colours) + "\n";
}

std::string ignored_text(const Ignored& ignored) {
  std::string text;
  for (const std::string& comment : ignored.comments) {
    text += comment + "\n";
  }
  for (const std::string& pattern : ignored.patterns) {
    text += "ignore " + pattern + "\n";
  }
  for (const Rect& region : ignored.regions) {
    text += "ignore " + frame_text(region) + "\n";
  }
  return text;
}

/// Takes the colours and the frame off the end of a line. A line with neither a frame nor `(moves)` has no `frame`.
std::pair<SavedLine, bool> parse_saved_line(const std::string& text) {
  static const RE2 with_colours(R"((.*?) ((?:(?:#[0-9a-f]{6}|\d+px|y-?\d+|bold|icon|dots|with) )*on #[0-9a-f]{6}))");
  static const RE2 with_frame(std::string("(.*) ") + k_frame_regex);
  static const RE2 moving(R"((.*) \(moves\))");
  SavedLine line{text};
  RE2::FullMatch(text, with_colours, &line.text, &line.colours);
  const std::string rest = line.text;
  if (RE2::FullMatch(rest, moving, &line.text)) {
    line.kind = SavedLine::Kind::moving;
    return {line, true};
  }
  Rect& frame = line.frame;
  const bool has_frame = RE2::FullMatch(rest, with_frame, &line.text, &frame.x, &frame.y, &frame.width, &frame.height);
  return {line, has_frame};
}

void add_ignored(Ignored& ignored, const std::string& text) {
  static const RE2 frame(k_frame_regex);
  if (Rect region; RE2::FullMatch(text, frame, &region.x, &region.y, &region.width, &region.height)) {
    ignored.regions.push_back(region);
  } else {
    ignored.patterns.push_back(parse_saved_line(text).first.text);
  }
}

/// Returns false for a line that is none of a screen's.
bool add_to_screen(SavedScreen& screen, const std::string& text) {
  const std::string word = text.substr(0, text.find(' '));
  const std::string rest = text.substr(std::min(text.size(), word.size() + 1));
  if (word == "!" && rest.starts_with("fault ")) {
    screen.faults.push_back(parse_saved_line(rest.substr(6)).first);
  } else if (word == "!") {
    screen.notices.push_back(rest);
  } else if (word == "colours") {
    screen.palette = split(rest, ' ');
  } else if (word == "rows" || word == "maybe") {
    screen.lines.push_back(parse_saved_line(rest).first);
    screen.lines.back().kind = word == "rows" ? SavedLine::Kind::required_row : SavedLine::Kind::optional_row;
  } else {
    const auto [line, has_frame] = parse_saved_line(text);
    screen.lines.push_back(line);
    return has_frame || word == "App:";
  }
  return true;
}

bool add_to_file(SavedScreens& saved, const std::string& text) {
  Ignored& ignored = saved.screens.empty() ? saved.ignored : saved.screens.back().ignored;
  if (text.starts_with("$ ")) {
    saved.screens.push_back({text.substr(2)});
  } else if (text.starts_with("ignore ")) {
    add_ignored(ignored, text.substr(7));
  } else if (text.starts_with("brief ")) {
    saved.brief.push_back(text.substr(6));
  } else if (text.starts_with("# ") && !text.starts_with(k_screens_heading)) {
    ignored.comments.push_back(text);
  } else if (!text.empty() && !text.starts_with("# ")) {
    return !saved.screens.empty() && add_to_screen(saved.screens.back(), text);
  }
  return true;
}

}  // namespace

std::string screens_text(const SavedScreens& saved) {
  std::string text = fmt::format("{}{}\n{}", k_screens_heading, k_screens_version, ignored_text(saved.ignored));
  for (const std::string& line : saved.brief) {
    text += "brief " + line + "\n";
  }
  for (const SavedScreen& screen : saved.screens) {
    text += "\n$ " + screen.step + "\n" + ignored_text(screen.ignored);
    for (const SavedLine& line : screen.lines) {
      text += saved_line_text(line);
    }
    if (!screen.palette.empty()) {
      text += "colours " + join(screen.palette, " ") + "\n";
    }
    for (const SavedLine& fault : screen.faults) {
      text += "! fault " + saved_line_text(fault);
    }
    for (const std::string& notice : screen.notices) {
      text += "! " + notice + "\n";
    }
  }
  return text;
}

Result<SavedScreens> parse_screens(std::string_view text, const std::string& error_prefix) {
  SavedScreens saved;
  int line_number = 0;
  for (std::string line : split(text, '\n')) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    const auto parse_error = [&, at = ++line_number](std::string_view cause) {
      return fail(Code::bad_input, fmt::format("{}{}: {}", error_prefix, at, cause),
                  "save it again with run --save-screens");
    };
    if (line_number == 1 && !RE2::FullMatch(line, fmt::format(R"({}([1-9]\d*))", k_screens_heading), &saved.version)) {
      return parse_error("it is not a file of saved screens");
    }
    if (saved.version > k_screens_version) {
      return parse_error("it is from a newer tapsight");
    }
    if (!add_to_file(saved, line)) {
      return parse_error(line.starts_with("<<<<<<<") ? "it has a merge conflict"
                                                     : quote(cut(line, 60)) + " is not a screen's line");
    }
  }
  return saved;
}

}  // namespace tapsight
