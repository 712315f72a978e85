#pragma once

#include "base/json.hpp"
#include "base/os/files.hpp"

namespace tapsight {

struct Yaml {
  int line = 0;
  Json value;                  ///< A scalar is text, unless it is an unquoted null, a boolean or a number.
  std::vector<Yaml> children;  ///< A list's items, or a map's values.
  std::string key;             ///< The key of this value in its parent, if the parent is a map.

  /// The child with this key. If there is none, the result's `value` is null.
  const Yaml& at(std::string_view name) const;
};

/// The file's documents. An error begins with the file and the line.
Result<std::vector<Yaml>> read_yaml(const Path& file);

}  // namespace tapsight
