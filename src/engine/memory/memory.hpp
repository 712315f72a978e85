#pragma once

#include <map>
#include <string>

#include "base/os/files.hpp"
#include "engine/look/settle.hpp"
#include "engine/memory/history.hpp"
#include "engine/memory/journal.hpp"
#include "engine/memory/record.hpp"
#include "engine/memory/secrets.hpp"
#include "engine/recover/probe_plan.hpp"
#include "screen/identity/names.hpp"

namespace tapsight {

/// The conditions and mocks that were in force when a flow began.
struct Overrides {
  std::map<std::string, std::string> conditions;
  Json mocks;
};

/// All that is remembered of a device between commands.
struct Memory {
  Identities identities;
  std::map<std::string, Record> records;  ///< By caller.
  Secrets secrets;
  Journal journal;
  ProbeTuning tuning;
  NamedRefs names;
  History history;
  BusySigns signs;
  Overrides flow_start;
};

/// Drops the lines of elements that are no longer remembered from each caller's record.
void forget_unknown_lines(Memory& memory);

/// Saves the memory, with its secrets masked, for the process that takes over the device within `max_wait`.
void save_memory(const Path& folder, Memory& memory, Millis max_wait);

/// Saves only the history, for a device that is released because it is idle.
void save_history(const Path& folder, Memory& memory);

/// Reads the saved history, without deleting the file.
History saved_history(const Path& folder);

/// The text with a variable in place of each secret. `write`, if given, quotes the text between them.
std::string replace_secrets_with_variables(Secrets& secrets, std::string_view text,
                                           std::string (*write)(std::string_view) = nullptr);

/// Loads and deletes what `save_memory` wrote. If that is missing or damaged, only the secrets and the ref counter are
/// restored, so that an old ref never names a new element.
Memory load_memory(const Path& folder);

bool save_next_ref(const Path& folder, int next_ref);

/// Deletes what was saved, and ends the process that holds the secrets.
void forget_memory(const Path& folder);

}  // namespace tapsight
