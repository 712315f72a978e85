#pragma once

#include <string>
#include <vector>

#include "inspect/fault.hpp"

// A screen as text, for `run --save-screens` and `--against`: docs/checking.md.

namespace tapsight {

struct SavedLine {
  enum class Kind {
    fixed,
    moving,        ///< It was seen to move by itself, so its frame is not compared.
    required_row,  ///< It stands for rows of a feed, of which there must be at least one.
    optional_row,  ///< The same, for rows that were not always there.
  };

  std::string text;  ///< As in an outline, without its ref. Once it is saved, it is a `Pattern`.
  Rect frame;
  std::string colours;  ///< Such as `#000000 16px on #ffffff`. Empty if they are unknown, or change by themselves.
  int list = 0;         ///< Numbers the list that the line is in; 0 for none. It is not saved.
  int parent = -1;      ///< The same for siblings. It is not saved.
  Kind kind = Kind::fixed;

  bool is_row() const { return kind == Kind::required_row || kind == Kind::optional_row; }
};

/// What the user has chosen not to compare: the lines that match a pattern, and those in a region. Their comments are
/// kept with these.
struct Ignored {
  std::vector<std::string> patterns;
  std::vector<Rect> regions;
  std::vector<std::string> comments;
};

/// In a palette, this says that colours were seen to come and go, so that only a missing one is a difference.
inline constexpr const char* k_other_colours = "<any>";

struct SavedScreen {
  std::string step;
  std::vector<SavedLine> lines;
  std::vector<SavedLine> faults;     ///< A line as `check` prints it, and its element's frame.
  std::vector<std::string> notices;  ///< Such as `toast "Saved"` and `error "No network"`.
  std::vector<std::string> palette;  ///< The colours of a page's boxes, borders and icons.
  Ignored ignored;
  size_t pictures = 0;      ///< How many images and opaque regions there are. It is not saved.
  bool has_more = false;    ///< The platform has left out content that is out of view. It is not saved.
  bool is_loading = false;  ///< It shows a spinner or "Loading…". It is not saved.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedLine, text, frame, colours, list, parent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedScreen, lines, faults, notices, palette, pictures, has_more, is_loading)

/// `picture` gives the colours of native elements, and may be null. With `whole`, what is out of view has lines too.
SavedScreen saved_screen(const Screen& screen, const Image* picture, const Json& faults, bool whole);

/// A notice's text, as it is saved.
std::string saved_notice(std::string_view kind, const std::string& text);

/// The first word of a line, which is empty for a plain text.
std::string role_of(const std::string& text);

/// A line up to the end of its first text, which leaves out its value and its states.
std::string role_and_label_of(const std::string& text);

}  // namespace tapsight
