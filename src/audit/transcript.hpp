#pragma once

#include "audit/tally.hpp"
#include "base/os/files.hpp"

namespace tapsight {

/// Reads one Claude Code or Codex transcript. Lines of other types are skipped, and malformed lines are counted.
Result<> read_transcript(const Path& path, Tally& tally);

}  // namespace tapsight
