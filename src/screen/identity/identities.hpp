#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/identity/fingerprint.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {

/// An element of this read or an earlier one.
struct KnownElement {
  Fingerprint fingerprint;
  uint64_t uid = 0;
  uint64_t owner = 0;      ///< The uid of the enclosing row, or 0.
  uint64_t last_read = 0;  ///< The number of the last read that had the element.
  int ref = 0;
  std::string name;            ///< From `entry_name`. Only set if the element has a ref.
  std::string anchor;          ///< A label to search for when scrolling back to the element.
  std::string_view paired_by;  ///< For tests: the rule that last paired the element, if any.
};

/// Tracks elements from one read to the next. Uids and refs are never reused.
struct Identities {
  std::vector<KnownElement> known;
  uint64_t reads = 0;  ///< How many reads have been identified, which is also the latest one's number.
  uint64_t next_uid = 1;
  int next_ref = 1;
  uint64_t scroll_target = 0;  ///< The uid of the scroll target, which must not be evicted during the scroll.

  /// Sets each entry's `uid`, and the `ref` of those that have one already.
  void identify(Screen& screen);

  /// Gives an entry of the latest read its ref, unless it has one.
  void assign_ref(const Screen& screen, Entry& entry);

  /// Gives refs to the controls that an outline would list. With `include_texts`, plain texts get refs too.
  void assign_refs(Screen& screen, const OutlineOptions& options, bool include_texts = false);

  /// Call this when the app restarts, so that a ref from an earlier dialog cannot match a button in a later dialog.
  void forget_dialogs();

  const KnownElement* find_by_ref(int ref) const;
  const KnownElement* find_by_uid(uint64_t uid) const;
};

}  // namespace tapsight
