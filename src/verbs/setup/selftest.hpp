#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// Tries each ability through the public commands, on a screen that every device of the platform has.
Result<Reply> run_selftest(const std::string& device, Host& host);

}  // namespace tapsight
