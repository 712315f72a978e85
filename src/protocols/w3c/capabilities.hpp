#pragma once

#include <string>

#include "base/json.hpp"
#include "base/os/files.hpp"

namespace tapsight {

// A request is the `{alwaysMatch, firstMatch}` of a new session.

/// From a file of bare capabilities, of a request, or of a whole `{"capabilities": ...}`. No error repeats its text.
Result<Json> read_capabilities(const Path& file);

/// Asks for any Android device that the server has, without resetting it.
Json default_capabilities();

/// Sets the device, if `udid` is not empty, and adds what tapsight needs of a browser.
Json completed_capabilities(Json request, const std::string& udid);

/// Null if no part of the request has it.
Json requested_capability(const Json& request, const char* name);

}  // namespace tapsight
