#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

class DeviceState;

/// Returns the work for a procedure call, and sets `arguments` to a stand-in command with the procedure's traits.
Result<Work> plan_procedure(const ProcedureCall& call, Arguments& arguments);

/// Does planned work on a device, records it, adds the notices to its answer, and masks the secrets in the result.
/// `Code::yielded` means that the command is waiting for the screen, and is to be performed again.
Result<Reply> perform(Arguments arguments, const Work& work, DeviceState& state, std::string caller,
                      const Cancel& cancel, Millis waited = 0ms);

}  // namespace tapsight
