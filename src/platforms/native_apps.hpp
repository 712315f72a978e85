#pragma once

#include "base/text.hpp"
#include "device/abilities.hpp"

// What Android and iOS devices share.

namespace tapsight {

/// Names and values that describe a device, in the order to print them.
using DeviceDetails = std::vector<std::pair<std::string, std::string>>;

/// Returns the app to report: the one that has `crashed`, unless there is none or it is in the foreground again.
inline RunningApp with_last_crash(const RunningApp& foreground, const std::string& crashed) {
  return crashed.empty() || crashed == foreground.id ? foreground : RunningApp{crashed, "crashed", foreground.id};
}

/// Fails if a state kit's response reports an exception.
inline Result<> check_kit_response(const Json& response) {
  if (const std::string fault = text_at(response, "fault"); !fault.empty()) {
    return fail(Code::app_crashed, "the app's kit failed with " + quote(cut(fault, 200)), "tapsight logs");
  }
  return {};
}

inline Failure cannot_hold_updates() {
  return fail(Code::unsupported, "this app cannot hold its updates", "add the state kit: tapsight help app-protocol");
}

inline Failure local_file_unsupported() {
  return fail(Code::unsupported, "the device cannot see this machine's files", "serve it, or add --device web");
}

}  // namespace tapsight
