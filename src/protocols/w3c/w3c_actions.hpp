#pragma once

#include "base/json.hpp"
#include "gesture/touch_path.hpp"

namespace tapsight {

/// The body of a request to /actions, for a path whose fingers land and lift.
Json w3c_actions(const TouchPath& path);

/// The body of a request to /actions that presses the key of each character.
Json w3c_typing(std::string_view text);

/// The body of a request to /actions that presses the keys in order, and releases them in reverse.
Json w3c_chord(const std::vector<std::string>& keys);

}  // namespace tapsight
