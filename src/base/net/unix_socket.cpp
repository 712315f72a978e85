#include "base/net/unix_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <mutex>

namespace tapsight {
namespace {

constexpr size_t k_max_socket_path = 103;  // macOS's limit, applied on every system.

using SocketOperation = int (*)(int, const sockaddr*, socklen_t);

/// Binds or connects, and returns 0 or the error number. The path must fit in `sun_path`.
int use_short_path(const Fd& socket, const std::string& path, SocketOperation operation) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, k_max_socket_path);
  return operation(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
}

/// Returns 0 or the error number. A path too long for `sun_path` is shortened by opening its folder first.
int bind_or_connect(const Fd& socket, const Path& path, SocketOperation operation) {
  if (path.native().size() <= k_max_socket_path) {
    return use_short_path(socket, path, operation);
  }
  const Fd folder = open_file(path.parent_path(), O_RDONLY);
  if (!folder) {
    return errno;
  }
#ifdef __APPLE__
  // macOS has no /proc, so the working directory changes for a moment. All threads share it.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const Fd previous = open_file(".", O_RDONLY);
  const int outcome = fchdir(folder.get()) == 0 ? use_short_path(socket, path.filename(), operation) : errno;
  std::ignore = fchdir(previous.get());
  return outcome;
#else
  return use_short_path(socket, fmt::format("/proc/self/fd/{}/{}", folder.get(), path.filename().string()), operation);
#endif
}

Fd adopt_socket(int fd) {
  Fd socket(fd);
  if (socket) {
    socket.set_close_on_exec();
    socket.set_blocking(false);
  }
  return socket;
}

Result<Fd> new_socket() {
  Fd created = adopt_socket(socket(AF_UNIX, SOCK_STREAM, 0));
  return created ? Result<Fd>(std::move(created)) : fail_errno("create a Unix socket", errno);
}

}  // namespace

Result<Fd> listen_at(const Path& path) {
  Fd listener = TRY(new_socket());
  if (const int error = bind_or_connect(listener, path, &bind); error != 0 || listen(listener.get(), SOMAXCONN) != 0) {
    return fail_errno("listen on the Unix socket " + display_path(path), error != 0 ? error : errno);
  }
  return listener;
}

Result<Fd> connect_to(const Path& path) {
  Fd connection = TRY(new_socket());
  const int error = bind_or_connect(connection, path, &connect);
  if (error == ENOENT || error == ECONNREFUSED || error == EAGAIN) {
    return Fd();
  }
  if (error != 0) {
    return fail_errno("connect to the Unix socket " + display_path(path), error);
  }
  return connection;
}

Fd accept_from(const Fd& listener) {
  return adopt_socket(accept(listener.get(), nullptr, nullptr));
}

Peer peer_of(const Fd& socket) {
#ifdef __APPLE__
  Peer peer;
  gid_t group = 0;
  socklen_t size = sizeof peer.process;
  getsockopt(socket.get(), SOL_LOCAL, LOCAL_PEERPID, &peer.process, &size);
  return getpeereid(socket.get(), &peer.user, &group) == 0 ? peer : Peer();
#else
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? Peer{peer.uid, peer.pid} : Peer();
#endif
}

void kill_peer(const Fd& socket) {
  if (const pid_t process = peer_of(socket).process; process > 1) {
    kill(process, SIGKILL);
  }
}

}  // namespace tapsight
