#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// The value of `--port`, for `server` and `session`.
inline Result<int> port_option(const Arguments& arguments) {
  const double port = arguments.number("--port");
  return port == rounded(port) ? Result<int>(rounded(port)) : arguments.misuse("--port takes a whole number");
}

}  // namespace tapsight
