#pragma once

#include "flows/results.hpp"
#include "verbs/spec/device_client.hpp"

namespace tapsight {

/// The message of a step that has just failed, after the exceptions, failed requests or crash that came before it.
std::string with_causes(const std::string& message, const FlowRun& run, const DeviceClient& client);

}  // namespace tapsight
