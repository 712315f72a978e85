#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "engine/history.hpp"
#include "engine/journal.hpp"
#include "engine/probe_plan.hpp"
#include "engine/secrets.hpp"
#include "screen/diff.hpp"
#include "screen/names.hpp"

namespace tapsight {

/// What one caller was last shown.
struct Baseline {
  Shown shown;
  Json values;
  uint64_t read = 0;  ///< When, as a count of reads.
};

/// All that is remembered of a device between commands.
struct Memory {
  Identities identities;
  std::map<std::string, Baseline> baselines;  ///< By caller.
  Secrets secrets;
  Journal journal;
  ProbeTuning tuning;
  Names names;
  History history;
};

/// For the process that takes over the device.
void save_memory(const Path& folder, const Memory& memory);

/// Takes what `save_memory` left. Without it, only the count of refs goes on, so that an old ref names nothing new.
Memory load_memory(const Path& folder);

bool save_next_ref(const Path& folder, int next_ref);

/// With `refs_too`, the next session starts again at @1.
void forget_memory(const Path& folder, bool refs_too);

}  // namespace tapsight
