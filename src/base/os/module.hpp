#pragma once

#include "base/result.hpp"

namespace tapsight {

/// A function of `tapsight-NAME.so`, which is beside the program in a build's folder, and in lib/tapsight once it is
/// installed. What few commands need is kept in such a module, so that the others do not pay for loading it.
Result<void*> module_function(const std::string& name, const char* function, std::string hint);

}  // namespace tapsight
