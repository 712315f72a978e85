#pragma once

#include <set>

#include "base/os/files.hpp"
#include "inspect/fault.hpp"

namespace tapsight {

/// The faults that a user does not want to hear of.
struct AcceptedFaults {
  std::set<std::string> keys;  ///< A rule, or a rule and an element, with or without a condition before it.

  bool has(const Json& fault) const;
};

/// Each line is one that `check` prints, with or without its ref and its measure, or else a rule's name alone.
Result<AcceptedFaults> read_accepted_faults(const Path& file);

}  // namespace tapsight
