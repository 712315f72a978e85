#pragma once

#include <set>

#include "base/os/files.hpp"
#include "inspect/fault.hpp"

namespace tapsight {

/// The faults that the user has chosen not to have reported.
struct AcceptedFaults {
  std::set<std::string> keys;  ///< Each has the form `[CONDITION ]RULE[ ELEMENT]`.

  bool has(const Json& fault) const;
};

/// Among the names of rules, this stands for the advice of all rules.
inline constexpr const char* k_advice = "accessibility";

struct FaultFilter {
  std::set<std::string> chosen_rules;  ///< Empty for all.
  std::set<std::string> skipped_rules;
  AcceptedFaults accepted;

  bool skips(const Json& fault) const;
};

/// Each line of the file is a rule's name, or a line that `check` printed, in which the ref and detail are optional.
Result<AcceptedFaults> read_accepted_faults(const Path& file);

}  // namespace tapsight
