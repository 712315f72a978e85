#pragma once

#include <optional>

#include "device/abilities.hpp"

namespace tapsight {

/// What a DevTools event says that the page logged or threw, if anything.
std::optional<Report> report_from_event(const std::string& method, const Json& params);

}  // namespace tapsight
