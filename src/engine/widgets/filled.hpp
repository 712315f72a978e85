#pragma once

#include "engine/act/text_entry.hpp"

namespace tapsight {

/// For a quiet `fill` or `select`: gives notice of each widget that an earlier one set and this one has changed.
Result<> check_filled_widgets(Session& session, const Entered& entered);

}  // namespace tapsight
