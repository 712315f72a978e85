#pragma once

#include <map>
#include <string>
#include <vector>

#include "screen/identities.hpp"

namespace tapsight {

/// What a named ref stands for.
struct Named {
  uint64_t uid = 0;        ///< Of an entry.
  uint64_t container = 0;  ///< Or a container's `container_key`, since it need have no entry.
  uint64_t looks = 0;      ///< Its role, id and texts, and those of its row.
};

/// Named refs, such as `wifi_switch`: docs/snapshots.md.
struct Names {
  std::map<std::string, Named> given;
  std::map<std::string, int> repeats;  ///< The last number that each name has had after it.

  /// The name of each node of an identified screen; empty for most. With `hand_on`, an element may take the name of one
  /// just like it that has gone.
  std::vector<std::string> assign(const Screen& screen, const Identities& identities, bool hand_on = true);

  const Named* find(const std::string& name) const;
};

/// A list, scroller, bar, dialog, form or web view.
bool is_container(const Node& node);

/// An entry for the container with this key, if the screen has exactly one.
std::vector<Entry> containers_with_key(const Screen& screen, uint64_t key);

}  // namespace tapsight
