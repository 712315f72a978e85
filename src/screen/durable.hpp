#pragma once

#include <string>

#include "screen/screen.hpp"

namespace tapsight {

/// A target that names this entry alone, by what it says rather than by a number, so that it holds in another run.
/// Empty if there is none.
std::string durable_target(const Screen& screen, const Entry& entry);

/// A label as a target that can be read as nothing else.
std::string label_target(const std::string& label);

}  // namespace tapsight
