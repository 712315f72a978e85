#include "base/net/tcp.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Returns 0 or the error number.
int connect_within(const Fd& socket, const addrinfo& address, Instant deadline) {
  socket.set_close_on_exec();
  socket.set_blocking(false);
  const int on = 1;
  setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (connect(socket.get(), address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS) {
    return errno;
  }
  int error = ETIMEDOUT;
  socklen_t size = sizeof error;
  if (wait_writable(socket.get(), deadline) == Io::done) {
    getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  }
  return error;
}

}  // namespace

Result<Listener> listen_on_loopback(int port) {
  Fd connection(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* generic_address = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int on = 1;
  if (!connection || setsockopt(connection.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(connection.get(), generic_address, size) != 0 || listen(connection.get(), SOMAXCONN) != 0 ||
      getsockname(connection.get(), generic_address, &size) != 0) {
    return fail_errno(fmt::format("listen on port {}", port), errno);
  }
  connection.set_close_on_exec();
  connection.set_blocking(false);
  return Listener{std::move(connection), ntohs(address.sin_port)};
}

Result<Fd> connect_tcp(const std::string& host, const std::string& port, Instant deadline) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &first); error != 0) {
    return fail(Code::device_unavailable, fmt::format("cannot find {}: {}", quote(host), gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(first, &freeaddrinfo);
  int error = 0;
  for (const addrinfo* address = first; address != nullptr; address = address->ai_next) {
    Fd connection(socket(address->ai_family, SOCK_STREAM, 0));
    const int outcome = connection ? connect_within(connection, *address, deadline) : errno;
    if (outcome == 0) {
      return connection;
    }
    error = error == ECONNREFUSED ? error : outcome;
  }
  return error == ECONNREFUSED ? Result<Fd>(Fd())
                               : fail_errno(fmt::format("connect to {}:{}", escape(host), escape(port)), error);
}

}  // namespace tapsight
