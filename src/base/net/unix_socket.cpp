#include "base/net/unix_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace tapsight {
namespace {

constexpr size_t k_max_socket_path = 103;  // macOS's limit, applied on every system.

/// Binds or connects, returning 0 or errno. A path too long for `sun_path` is used after a chdir to its folder.
int bind_or_connect(const Fd& socket, const Path& path, int (*operation)(int, const sockaddr*, socklen_t)) {
  const bool too_long = path.native().size() > k_max_socket_path;
  const Fd previous = too_long ? open_file(".", O_RDONLY) : Fd();
  if (too_long && chdir(path.parent_path().c_str()) != 0) {
    return errno;
  }
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  (too_long ? path.filename() : path).native().copy(address.sun_path, k_max_socket_path);
  const int outcome =
      operation(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
  if (previous) {
    std::ignore = fchdir(previous.get());
  }
  return outcome;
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
  Fd made = adopt_socket(socket(AF_UNIX, SOCK_STREAM, 0));
  return made ? Result<Fd>(std::move(made)) : fail_errno("create a Unix socket", errno);
}

}  // namespace

Result<Fd> listen_at(const Path& path) {
  Fd listener = TRY(new_socket());
  if (const int error = bind_or_connect(listener, path, &bind); error != 0 || listen(listener.get(), SOMAXCONN) != 0) {
    return fail_errno("listen on the Unix socket " + file_label(path), error != 0 ? error : errno);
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
    return fail_errno("connect to the Unix socket " + file_label(path), error);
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
