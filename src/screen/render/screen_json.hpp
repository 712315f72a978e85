#pragma once

#include "base/json.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {

Json entry_json(const Screen& screen, const Entry& entry);

/// The `data` of `ui --json`, without its `outline`.
Json screen_json(const Screen& screen, const OutlineOptions& options);

}  // namespace tapsight
