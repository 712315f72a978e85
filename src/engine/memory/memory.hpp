#pragma once

#include <map>
#include <string>

#include "base/os/files.hpp"
#include "engine/look/settle.hpp"
#include "engine/memory/history.hpp"
#include "engine/memory/journal.hpp"
#include "engine/memory/secrets.hpp"
#include "engine/memory/shown_meanings.hpp"
#include "engine/recover/probe_plan.hpp"
#include "screen/identity/names.hpp"
#include "screen/render/diff.hpp"

namespace tapsight {

/// What one caller was last shown.
struct Baseline {
  Shown shown;
  Json values;
  uint64_t read = 0;  ///< When it was shown, as a count of reads.
  Phrases question;   ///< The text of the dialog that was open at the end of the caller's last command.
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
  ShownMeanings told;
  Signs signs;
};

/// Saves the memory for the process that takes over the device.
void save_memory(const Path& folder, const Memory& memory);

/// Loads and deletes what `save_memory` wrote. If that is missing or damaged, only the secrets and the ref counter are
/// restored, so that an old ref never names a new element.
Memory load_memory(const Path& folder);

bool save_next_ref(const Path& folder, int next_ref);

void forget_memory(const Path& folder);

}  // namespace tapsight
