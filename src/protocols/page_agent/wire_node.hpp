#pragma once

#include "base/json.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// Translates a `WireNode` of agents/web/read.js. `document` keeps handles apart from those of other documents.
Node node_from_wire(const Json& wire, uint64_t document);

/// The `document` argument above, computed from the name that the agent gives its document.
uint64_t document_handle(const std::string& name);

}  // namespace tapsight
