#pragma once

#include "base/result.hpp"

namespace tapsight {

/// Loads a function from `tapsight-NAME.so`, which is next to the program in a build, and in lib/tapsight once
/// installed. Code that few commands need lives in such a module, so that other commands do not pay to load it.
Result<void*> load_module_symbol(const std::string& name, const char* function, std::string hint);

}  // namespace tapsight
