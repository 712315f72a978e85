#pragma once

#include <string>

namespace tapsight {

/// The script that installs the agent in a document, unless it is there.
const std::string& agent_script();

}  // namespace tapsight
