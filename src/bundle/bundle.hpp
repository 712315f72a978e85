#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "screen/model/screen.hpp"

// A screen as the data of a snapshot bundle: docs/outline.md#snapshots.

namespace tapsight {

struct Bundle {
  Json meta;
  Json nodes;  ///< In tree order, each with its `depth`.
};

struct BundleLimits {
  std::vector<bool> in_scope;  ///< For each node, whether to include it.
  int depth = 0;               ///< In levels; 0 means no limit.
  size_t nodes = 0;
  bool web_only = false;
};

/// `names` has each node's named ref, or an empty string.
Bundle bundle_of(const Screen& screen, const std::vector<std::string>& names, const BundleLimits& limits);

/// Converts any known spelling of a role to the one that bundles use.
std::optional<std::string> bundle_role_named(const std::string& name);

/// Such as `switch "Wi-Fi" [ref:wifi] [off]`.
std::string node_line(const Json& node, bool with_ref = true, bool with_bounds = false);

}  // namespace tapsight
