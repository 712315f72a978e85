#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr size_t k_kept_label_length = 48;

/// One hash of several numbers.
template <typename... Values>
uint64_t mix(Values... values) {
  uint64_t hash = 0x51ED270B;
  ((hash = (hash ^ static_cast<uint64_t>(values)) * 0x9E3779B97F4A7C15, hash ^= hash >> 29U), ...);
  return hash;
}

/// One text of a row, by hash.
struct RowText {
  uint64_t exact = 0;
  uint64_t stem = 0;  ///< Without its digits.
  uint32_t length = 0;
  bool distinctive = false;       ///< No other row of its list has it.
  bool distinctive_stem = false;  ///< Unique even without digits, unlike "Row 7" next to "Row 8".
};

/// The features of an entry, or of a row of entries, that are used to recognise it in another read.
struct Fingerprint {
  bool is_row = false;
  Role role = Role::group;
  uint64_t handle = 0;
  uint64_t id = 0;
  uint64_t key = 0;
  uint64_t content = 0;  ///< An entry's label; all of a row's texts.
  std::string label;     ///< An entry's label, shortened.
  Rect frame;
  std::optional<Point> offset;  ///< How far its scroller was scrolled.
  bool rides = false;           ///< It is inside a scroller.
  bool clipped = false;
  bool focused = false;
  bool navigation = false;  ///< It is a tab, so it persists across the screens that it leads to.
  bool on_line = false;     ///< Its row has no node: `context` is its line, and its neighbours the adjacent lines.
  bool whole_row = false;   ///< The entry is its row's own node.

  bool wordless = false;  ///< A control with no words of its own.

  // Which screen it is on, and in which part.
  uint64_t page = 0;
  uint64_t region = 0;
  uint64_t dialog = 0;  ///< In a dialog, which start of the app it belongs to; otherwise 0.
  std::string title;
  std::string heading;

  // An entry's neighbours are the plain texts around it; a row's are the titles of the rows beside it.
  uint64_t context = 0;
  uint64_t before = 0;
  uint64_t after = 0;

  // Rows only.
  std::vector<RowText> texts;
  int title_text = -1;  ///< The text that names the row.
  int list_size = 0;

  int twins = 0;  ///< Fingerprints in this read with the same owner, role and content, including this one.
};

/// A fingerprint in a particular read.
struct Sighting {
  Fingerprint print;
  int entry = -1;  ///< Index into the screen's entries; -1 for a row.
  int owner = -1;  ///< The sighting of the innermost row around it.
  int depth = 0;   ///< How many rows are around it.
};

uint64_t page_hash(const Tree& tree);

/// The rows and entries of a screen. Each row comes before its contents.
std::vector<Sighting> take_fingerprints(const Screen& screen);

}  // namespace tapsight
