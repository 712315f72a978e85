#pragma once

#include <span>
#include <string_view>

#include "screen/identity/fingerprint.hpp"

namespace tapsight {

/// A previously seen element and a current one, as candidates for pairing.
struct Comparison {
  const Fingerprint& old;
  const Fingerprint& now;
  bool fresh = false;        ///< The old one was in the previous read.
  bool in_row = false;       ///< Both lie in a row that is already known to be the same.
  bool mostly_same = false;  ///< Most of the previous read is still there.
  bool rows_known = false;   ///< Every row now in view was in the previous read: at most a sort or a filter happened.
  bool all_known = false;    ///< Every line now in view was in the previous read.
  bool unmoved = false;      ///< Most lines in scrollers are where they were, so nothing has scrolled.
  int rows_involved = 0;     ///< How many of the two lie in a row.
};

/// One kind of evidence that two sightings are one element. Only those with equal keys are compared.
struct IdentityRule {
  std::string_view name;
  uint64_t (*key)(const Fingerprint&);
  bool (*accepts)(const Comparison&);
};

/// Strongest first. If no rule matches, the element is new. Rules may guess, since `Proof` checks each touch.
extern const std::span<const IdentityRule> k_row_rules;
extern const std::span<const IdentityRule> k_entry_rules;

/// For an entry whose list has just grown to, or shrunk from, the two items that make it a list.
extern const IdentityRule k_regrouping_rule;

/// Comes before all others: an object that was just on screen is not an identical one from an earlier load.
extern const IdentityRule k_live_object_rule;

/// For the entries that are still unpaired, regardless of their old and new rows.
extern const std::span<const IdentityRule> k_leftover_rules;

/// Whether different regions rule out a pair: a link in a panel is not the same-named link in the page behind it.
bool in_different_regions(const Comparison& c);

}  // namespace tapsight
