#pragma once

#include <string>

#include "screen/model/screen.hpp"

namespace tapsight {

/// A target that matches only this entry, by text and not by number, so that it still works in another run. Empty if
/// there is none.
std::string durable_target(const Screen& screen, const Entry& entry);

/// A label as a target, with `text=` in front if it could be parsed as another kind of target.
std::string label_target(const std::string& label);

}  // namespace tapsight
