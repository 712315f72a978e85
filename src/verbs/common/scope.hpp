#pragma once

#include <optional>
#include <vector>

#include "engine/locate/locate.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {

/// The part of a screen that `--scope` keeps.
struct Scope {
  enum class Kind { full, inputs, active_layer, element, near };
  Kind kind = Kind::full;
  std::optional<Target> target;
  int depth = 0;
};

inline Option scope_option() {
  return {"--scope", "SCOPE", "full, inputs, active_layer, ref:TARGET, or near:TARGET for its container"};
}

/// Parses `--scope`, which may end in `depth:N`.
Result<Scope> read_scope(const Arguments& arguments);

/// Whether each node is in the scope. `anchor` is the node that the scope's target names.
std::vector<bool> nodes_in_scope(const Screen& screen, const Scope& scope, int anchor);

struct ScopedView {
  View view;
  std::vector<bool> in_scope;  ///< By node index.
};

/// Reads the whole screen, including what is out of view, and marks the nodes that are in the scope.
Result<ScopedView> look_in_scope(Session& session, const Scope& scope, bool with_locators);

}  // namespace tapsight
