#pragma once

#include "engine/session.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

/// Looks once for a Maestro selector. The data has `found` and the `screen`, and for a match its `target`, `frame`,
/// `text` and the `share` of it that is in view. A miss is no error, and its text names the nearest labels.
Result<Reply> find_selected(Session& session, const Json& selector);

}  // namespace tapsight
