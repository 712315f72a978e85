#pragma once

#include "engine/aim.hpp"

namespace tapsight {

/// Opens a drop-down or a picker and picks the option with this label.
Result<> choose_option(Session& session, const Target& picker, const std::string& option, Millis wait);

/// The options of a `Select` whose list opens outside the tree, for a message.
std::string option_list(const Node& node);

}  // namespace tapsight
