#pragma once

#include "engine/locate/related.hpp"

namespace tapsight {

/// Moves the knob until the slider shows the value, in the units of the outline.
Result<> set_slider(Session& session, Found slider, const std::string& value);

/// Fails unless the slider shows the value.
Result<> expect_slider_at(Session& session, Found slider, const std::string& value);

}  // namespace tapsight
