#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"
#include "base/os/files.hpp"

namespace tapsight {

struct SourcePlace {
  std::string file;  ///< Relative to the project, if it is in it.
  int line = 0;
  std::string guess;  ///< What it was guessed by. Empty if the app itself said where.
};

/// Completes what is known of an element from the project's files. `clues` has its `id` and `label`, and may have the
/// `file` and `line` that a page gave.
std::optional<SourcePlace> find_source(const Json& clues, const Path& project);

}  // namespace tapsight
