#pragma once

#include <map>
#include <string>
#include <vector>

#include "screen/identity/identities.hpp"

namespace tapsight {

/// What a named ref stands for.
struct Named {
  uint64_t uid = 0;        ///< Of an entry.
  uint64_t container = 0;  ///< Or a container's key, since a container may have no entry.
  uint64_t looks = 0;      ///< Its role, id and texts, and those of its row.
};

/// Named refs, such as `wifi_switch`: docs/outline.md#snapshots.
struct Names {
  std::map<std::string, Named> given;
  std::map<std::string, int> repeats;  ///< The last numeric suffix used for each name.

  /// The name of each node of an identified screen; empty for most. With `reuse_names`, an element may inherit the name
  /// of an identical element that has disappeared.
  std::vector<std::string> assign(const Screen& screen, const Identities& identities, bool reuse_names = true);

  const Named* find(const std::string& name) const;
};

/// A list, scroller, bar, dialog, form or web view.
bool is_container(const Node& node);

/// An entry for the container with this key, if the screen has exactly one.
std::vector<Entry> containers_with_key(const Screen& screen, uint64_t key);

}  // namespace tapsight
