#pragma once

#include <string>

#include "base/os/fd.hpp"

namespace tapsight {

/// A non-blocking connection with TCP_NODELAY. The descriptor is empty if the connection is refused.
Result<Fd> connect_tcp(const std::string& host, const std::string& port, Instant deadline);

struct Listener {
  Fd socket;
  int port = 0;
};

/// Listens on 127.0.0.1 only. Port 0 picks a free port.
Result<Listener> listen_on_loopback(int port);

}  // namespace tapsight
