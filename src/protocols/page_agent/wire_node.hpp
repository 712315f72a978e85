#pragma once

#include "base/json.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// Converts a `WireNode` of agents/web/read.js. `document` is added to its handle, to make the handle unique.
Node node_from_wire(const Json& wire, uint64_t document);

/// The `document` argument above, computed from the name that the agent gives its document.
uint64_t document_handle(const std::string& name);

}  // namespace tapsight
