#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "engine/history.hpp"
#include "engine/journal.hpp"
#include "engine/probe_plan.hpp"
#include "engine/secrets.hpp"
#include "engine/settle.hpp"
#include "engine/told.hpp"
#include "screen/diff.hpp"
#include "screen/names.hpp"

namespace tapsight {

/// What one caller was last shown.
struct Baseline {
  Shown shown;
  Json values;
  uint64_t read = 0;  ///< When, as a count of reads.
  Phrases question;   ///< Of the dialog that was open at the end of its last command.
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
  Told told;
  Signs signs;
};

/// For the process that takes over the device.
void save_memory(const Path& folder, const Memory& memory);

/// Takes what `save_memory` left. Without it, or if it is damaged, only the secrets and the count of refs go on, so
/// that an old ref names nothing new.
Memory load_memory(const Path& folder);

bool save_next_ref(const Path& folder, int next_ref);

void forget_memory(const Path& folder);

}  // namespace tapsight
