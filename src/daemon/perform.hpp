#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

class DeviceState;

/// The flag of a reply which means that the command is waiting, and is to be sent again.
inline constexpr const char* k_yielded = "yielded";

/// Does planned work on a device, records it, adds the notices to its answer, and masks the secrets in all of that.
Result<Reply> perform(Arguments arguments, const Work& work, DeviceState& state, std::string caller,
                      const Cancel& cancel, Millis waited = 0ms);

}  // namespace tapsight
