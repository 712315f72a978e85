#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// Tries each ability through the public commands, on a screen that every device of the platform has.
/// The report is written even if a check fails, unless `report_file` is empty.
Result<Reply> run_selftest(const std::string& device, const std::string& report_file, Host& host);

}  // namespace tapsight
