#pragma once

#include <string>

#include "base/json.hpp"
#include "base/os/files.hpp"

namespace tapsight {

// A request is the `{alwaysMatch, firstMatch}` of a new session.

/// Reads a file of bare capabilities, of a request, or of a whole `{"capabilities": ...}`. Errors never quote it.
Result<Json> read_capabilities(const Path& file);

/// Asks for any Android device that the server has, without resetting it.
Json default_capabilities();

/// Sets the device, if `udid` is not empty, and adds what tapsight needs of a browser.
Json complete_capabilities(Json request, const std::string& udid);

/// Looks in `alwaysMatch`, and then in each `firstMatch`. Null if none has the capability.
Json requested_capability(const Json& request, const char* name);

}  // namespace tapsight
