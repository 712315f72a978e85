#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/geometry.hpp"

namespace tapsight {

/// A past command, as a line of a flow.
struct PastStep {
  std::string line;
  std::string caveat;  ///< Why it cannot be replayed as it is; usually empty.
  bool opens = false;
};

struct History {
  std::deque<PastStep> steps;
};

/// What a command notes as it runs, for use when it ends.
struct StepFacts {
  struct Meaning {
    std::string label;
    std::string durable;  ///< A target that works in another run; empty if only its position identifies it.
    std::string point;
  };
  std::map<std::string, Meaning> targets;  ///< By the spelling of a ref, a name or a row.
  std::set<uint64_t> aimed_at;             ///< The uids of the elements that passed their `Proof`.
  bool typed_secret = false;

  enum class Effect : uint8_t { other, focused, toggled, set };
  Effect effect = Effect::other;  ///< What it did to `widget`.
  uint64_t widget = 0;            ///< The uid of the field, the box or the other widget that it touched.
  bool has_checked_widgets = false;

  /// A control that the command chose by itself.
  struct Tapped {
    std::string name;
    Rect frame;
    int count = 1;
  };
  std::vector<Tapped> tapped;
  std::string recorded_as;  ///< Another command that does the same with the same words, and takes no options.
};

}  // namespace tapsight
