#pragma once

#include "engine/look/locate.hpp"

namespace tapsight {

/// Moves the knob until the slider shows the value, which is in the units that it prints. Gives what it then shows.
Result<std::string> set_slider(Session& session, Found slider, const std::string& value);

/// Fails unless the slider shows the value.
Result<> expect_slider_at(Session& session, Found slider, const std::string& value);

}  // namespace tapsight
