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
  std::vector<bool> in_scope;  ///< By node.
  int depth = 0;               ///< In levels; 0 means no limit.
  size_t nodes = 0;
  bool web_only = false;
};

/// `names` has each node's named ref, or an empty string.
Bundle bundle_of(const Screen& screen, const std::vector<std::string>& names, const BundleLimits& limits);

/// A role as bundles spell it.
std::string bundle_role(Role role);

/// As `bundle_role`, from any known spelling of the role.
std::optional<std::string> bundle_role_named(const std::string& name);

/// Such as `switch "Wi-Fi" [ref:wifi] [off]`.
std::string node_line(const Json& node, bool with_ref = true, bool with_bounds = false);

}  // namespace tapsight
