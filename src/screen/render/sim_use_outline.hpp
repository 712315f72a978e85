#pragma once

#include <string>

#include "screen/render/outline.hpp"

namespace tapsight {

/// The screen in sim-use's outline grammar, for scripts that parse it. Every listed entry must have a ref.
std::string render_sim_use_outline(const Screen& screen, const OutlineOptions& options);

}  // namespace tapsight
