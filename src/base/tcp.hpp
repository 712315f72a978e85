#pragma once

#include <string>

#include "base/fd.hpp"

namespace tapsight {

/// A non-blocking connection that sends each write at once. It is empty when nobody listens there.
Result<Fd> connect_tcp(const std::string& host, const std::string& port, Instant deadline);

}  // namespace tapsight
