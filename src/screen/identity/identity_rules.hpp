#pragma once

#include <span>
#include <string_view>

#include "screen/identity/fingerprint.hpp"

namespace tapsight {

/// How a read compares with the previous read as a whole.
struct ReadSummary {
  bool mostly_same = false;    ///< Most of the previous read is still there.
  bool no_new_rows = false;    ///< Every row was in the previous read, so at most a sort or a filter happened.
  bool no_new_lines = false;   ///< Every line was in the previous read.
  bool lines_unmoved = false;  ///< Most lines in scrollers are where they were, so nothing has scrolled.
};

/// A previously seen element and a current one, as candidates for pairing.
struct Comparison {
  const Fingerprint& old;
  const Fingerprint& now;
  bool consecutive = false;  ///< `old` is from the read just before this one.
  bool in_same_row = false;  ///< The two are in rows that have already been paired.
  ReadSummary read;
  int count_in_rows = 0;  ///< How many of the two are in a row.
};

/// One kind of evidence that two fingerprints are the same element. Only those with equal keys are compared.
struct IdentityRule {
  std::string_view name;
  uint64_t (*key)(const Fingerprint&);
  bool (*accepts)(const Comparison&);
};

/// Rules are tried in order, and an element that none pairs is new. They may guess, since `Proof` checks each touch.
extern const std::span<const IdentityRule> k_row_rules;
extern const std::span<const IdentityRule> k_entry_rules;

/// Pairs an entry that has entered or left a row, because its list has grown to two items or shrunk to one.
extern const IdentityRule k_regrouping_rule;

/// Applied first, so that a platform object from the previous read is preferred to an identical, older element.
extern const IdentityRule k_live_object_rule;

/// For the entries that are still unpaired, regardless of their old and new rows.
extern const std::span<const IdentityRule> k_leftover_rules;

/// Whether different regions rule out a pair: a link in a panel is not the same-named link in the page behind it.
bool in_different_regions(const Comparison& c);

}  // namespace tapsight
