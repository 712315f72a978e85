#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tapsight {

/// A command that was done, as a flow would have it.
struct PastStep {
  std::string line;
  std::string caveat;  ///< Why it cannot be repeated as it stands; mostly empty.
  bool opens = false;
};

struct History {
  std::deque<PastStep> steps;
  std::map<uint64_t, std::string> variables;  ///< The name of each secret, by its digest.
};

/// What a command has learnt that is needed when it ends.
struct StepFacts {
  struct Meaning {
    std::string label;
    std::string durable;  ///< Empty if nothing but its place tells it from the others.
    std::string point;
  };
  std::map<std::string, Meaning> targets;  ///< By the spelling of a ref, a name or a row.
  std::set<uint64_t> aimed_at;             ///< The uids of the elements that it was licensed to touch.
  bool typed_secret = false;
};

}  // namespace tapsight
