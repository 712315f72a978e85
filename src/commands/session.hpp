#pragma once

#include <string>
#include <vector>

#include "commands/host.hpp"

namespace tapsight {

Result<int> port_option(const Arguments& arguments);

/// Ends the sessions on the server with this origin, and gives their devices' ids.
Result<std::vector<std::string>> stop_sessions_at(const std::string& origin, Host& host);

}  // namespace tapsight
