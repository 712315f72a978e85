#pragma once

#include <map>
#include <string>
#include <vector>

#include "screen/identity/identities.hpp"

namespace tapsight {

/// The element that a named ref refers to.
struct NamedElement {
  uint64_t uid = 0;        ///< An entry's uid, or 0 for a container.
  uint64_t container = 0;  ///< A container's key. A container may have no entry, and so no uid.
  uint64_t signature = 0;  ///< A hash of the element's role, id and texts, and of its row's texts.
};

/// Named refs, such as `wifi_switch`: docs/outline.md#snapshots.
struct NamedRefs {
  std::map<std::string, NamedElement> given;  ///< The names that have been assigned so far.
  std::map<std::string, int> last_suffixes;   ///< The last numeric suffix used for each name.

  /// Names the nodes of an identified screen, and returns each node's name or an empty string. With `reuse_names`, an
  /// element may inherit the name of an identical element that has disappeared.
  std::vector<std::string> assign(const Screen& screen, const Identities& identities, bool reuse_names = true);

  const NamedElement* find(const std::string& name) const;
};

/// Whether the node is a list, a scroller, a bar, a dialog, a form or a web view.
bool is_container(const Node& node);

/// An entry for the container with this key, if the screen has exactly one.
std::vector<Entry> containers_with_key(const Screen& screen, uint64_t key);

}  // namespace tapsight
