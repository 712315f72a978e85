#pragma once

#include <span>

#include "screen/fingerprint.hpp"

namespace tapsight {

/// An element that was seen before, beside one that is seen now.
struct Comparison {
  const Fingerprint& old;
  const Fingerprint& now;
  bool fresh = false;        ///< The old one was in the previous read.
  bool in_row = false;       ///< Both lie in a row that is already known to be the same.
  bool mostly_same = false;  ///< Most of the previous read is still there.
  bool rows_known = false;   ///< Every row now in view was in the previous read: at most a sort or a filter happened.
  bool all_known = false;    ///< So was every line.
};

/// One kind of evidence that two sightings are one element. Only those with equal keys are compared.
struct IdentityRule {
  uint64_t (*key)(const Fingerprint&);
  bool (*accepts)(const Comparison&);
};

/// Strongest first. When none holds, the element is new. They may guess, since no touch rests on them: see `Meaning`.
std::span<const IdentityRule> row_rules();
std::span<const IdentityRule> entry_rules();

/// For an entry whose list has just grown to, or shrunk from, the two items that make it a list.
const IdentityRule& regrouping_rule();

/// For the entries that are left over, whichever rows they were and are in.
std::span<const IdentityRule> leftover_rules();

/// Whether no rule may pair them: a link in a panel is not the one of that name in the page behind it.
bool lie_apart(const Comparison& c);

}  // namespace tapsight
