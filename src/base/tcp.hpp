#pragma once

#include <string>

#include "base/fd.hpp"

namespace tapsight {

/// A non-blocking connection that sends each write at once. It is empty when nobody listens there.
Result<Fd> connect_tcp(const std::string& host, const std::string& port, Instant deadline);

struct Listener {
  Fd socket;
  int port = 0;
};

/// On 127.0.0.1 alone. Port 0 takes any that is free.
Result<Listener> listen_on_loopback(int port);

}  // namespace tapsight
