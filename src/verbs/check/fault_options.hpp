#pragma once

#include "inspect/accepted.hpp"
#include "verbs/spec/arguments.hpp"

namespace tapsight {

/// `--rules`, `--skip` and `--accept`.
Options fault_options();
Result<FaultFilter> read_fault_filter(const Arguments& arguments);

}  // namespace tapsight
