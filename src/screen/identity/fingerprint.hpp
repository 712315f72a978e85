#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr size_t k_max_stored_label_length = 48;

/// Combines numbers and enums into one hash.
template <typename... Values>
uint64_t hash_of(Values... values) {
  uint64_t hash = 0x51ED270B;
  for (const uint64_t value : {static_cast<uint64_t>(values)...}) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 29U;
  }
  return hash;
}

/// The hashes of one text of a row.
struct RowText {
  uint64_t exact = 0;
  uint64_t stem = 0;              ///< The hash of the text without its digits.
  uint32_t length = 0;            ///< The length of the text without its digits.
  bool distinctive = false;       ///< No other row of the list has this text.
  bool distinctive_stem = false;  ///< Unique even without digits, unlike "Row 7" next to "Row 8".
};

/// The features of an entry, or of a row of entries, that are used to recognise it in another read.
struct Fingerprint {
  bool is_row = false;
  Role role = Role::group;
  uint64_t handle = 0;
  uint64_t id = 0;       ///< The hash of `Node::id`, or 0.
  uint64_t key = 0;      ///< The hash of `Node::key`, or 0.
  uint64_t content = 0;  ///< The hash of an entry's label, or of all of a row's texts.
  std::string label;     ///< An entry's label, shortened.
  Rect frame;
  std::optional<Point> offset;  ///< The scroll offset of the enclosing scroller, if it is known.
  bool in_scroller = false;
  bool clipped = false;  ///< The frame reaches its scroller's edge.
  bool focused = false;
  bool navigation = false;   ///< A tab or the like, which persists across the screens that it leads to.
  bool in_flat_row = false;  ///< The entry's row has no node. `context` then hashes the texts on its line.
  bool whole_row = false;    ///< The entry is its row's only control, and has all of the row's text.
  bool textless = false;     ///< A control that contains no text, such as an icon button.

  // These identify the screen that the element is on, and its part of that screen.
  uint64_t page = 0;
  uint64_t region = 0;
  uint64_t dialog = 0;  ///< In a dialog, a hash of `Tree::instance`. Otherwise 0.
  std::string title;
  std::string heading;

  // Hashes of the neighbours: for an entry, the plain texts around it; for a row, the titles of the adjacent rows.
  uint64_t context = 0;
  uint64_t before = 0;
  uint64_t after = 0;

  // Rows only.
  std::vector<RowText> texts;
  int title_text = -1;  ///< The index in `texts` of the row's title, or -1.
  int list_size = 0;

  int identical_count = 0;  ///< The number of identical elements in the same row, including this one.
};

/// A fingerprint in a particular read.
struct Observation {
  Fingerprint fingerprint;
  int entry = -1;  ///< Index into the screen's entries; -1 for a row.
  int row = -1;    ///< The index of the observation of the innermost enclosing row, or -1.
};

uint64_t page_hash(const Tree& tree);

/// The rows and entries of a screen. Each row comes before its contents.
std::vector<Observation> take_fingerprints(const Screen& screen);

}  // namespace tapsight
