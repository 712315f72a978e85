#pragma once

#include "audit/tally.hpp"
#include "base/files.hpp"

namespace tapsight {

/// Reads one transcript of Claude Code's or Codex's. Lines of other types are passed over, and broken ones are counted.
Result<> read_transcript(const Path& path, Tally& tally);

}  // namespace tapsight
