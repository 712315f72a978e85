#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"
#include "base/os/files.hpp"

namespace tapsight {

struct SourcePlace {
  std::string file;  ///< Relative to the project, if it is in it.
  int line = 0;
  std::string guess;  ///< How the place was guessed, such as "by its id". Empty if the app itself reported the place.
};

/// Finds where an element is defined in the project's files. `clues` has the element's `id` and `label`, and may have
/// the `file` and `line` that a page reported.
std::optional<SourcePlace> find_source(const Json& clues, const Path& project);

}  // namespace tapsight
