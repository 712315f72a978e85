#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/identity/fingerprint.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {

/// An element that has been seen.
struct Known {
  Fingerprint print;
  uint64_t uid = 0;
  uint64_t owner = 0;  ///< The uid of the row around it.
  uint64_t seen = 0;   ///< The last read that had it.
  int ref = 0;
  std::string name;            ///< As `entry_name` gave it, if it has a ref.
  std::string anchor;          ///< A label to search for when scrolling back to it.
  std::string_view paired_by;  ///< The rule that recognised it in its last read; empty if it was new. It is not saved.
};

/// Tracks elements from one read to the next. Numbers are never reused.
struct Identities {
  std::vector<Known> known;
  uint64_t reads = 0;
  uint64_t next_uid = 1;
  int next_ref = 1;
  uint64_t scroll_target = 0;  ///< The uid of the scroll target, which must not be evicted during the scroll.

  /// Sets each entry's `uid`, and the `ref` of those that have one already.
  void identify(Screen& screen);

  /// Gives an entry of the latest read its ref, unless it has one.
  void number(const Screen& screen, Entry& entry);

  /// Numbers the controls that an outline would list, or with `everything` all its lines.
  void number_listed(Screen& screen, const OutlineOptions& options, bool everything = false);

  /// For when the app starts again. No ref of a dialog that it showed before may answer a later one.
  void forget_dialogs();

  const Known* with_ref(int ref) const;
  const Known* with_uid(uint64_t uid) const;
};

}  // namespace tapsight
