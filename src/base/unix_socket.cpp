#include "base/unix_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace tapsight {
namespace {

constexpr size_t k_longest_address = 103;  // macOS's limit, held everywhere.

/// Binds or connects, giving 0 or the error number. A path too long for an address is reached from its own folder.
int use_address(const Fd& socket, const Path& path, int (*use)(int, const sockaddr*, socklen_t)) {
  const bool too_long = path.native().size() > k_longest_address;
  const Fd previous = too_long ? open_file(".", O_RDONLY) : Fd();
  if (too_long && chdir(path.parent_path().c_str()) != 0) {
    return errno;
  }
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  (too_long ? path.filename() : path).native().copy(address.sun_path, k_longest_address);
  const int outcome = use(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
  if (previous) {
    std::ignore = fchdir(previous.get());
  }
  return outcome;
}

Fd prepared(int fd) {
  Fd socket(fd);
  if (socket) {
    socket.set_close_on_exec();
    socket.set_blocking(false);
  }
  return socket;
}

Result<Fd> new_socket() {
  Fd made = prepared(socket(AF_UNIX, SOCK_STREAM, 0));
  return made ? Result<Fd>(std::move(made)) : fail_errno("create a Unix socket", errno);
}

}  // namespace

Result<Fd> listen_at(const Path& path) {
  Fd listener = TRY(new_socket());
  if (const int error = use_address(listener, path, &bind); error != 0 || listen(listener.get(), SOMAXCONN) != 0) {
    return fail_errno("listen on the Unix socket " + file_label(path), error != 0 ? error : errno);
  }
  return listener;
}

Result<Fd> connect_to(const Path& path) {
  Fd connection = TRY(new_socket());
  const int error = use_address(connection, path, &connect);
  if (error == ENOENT || error == ECONNREFUSED || error == EAGAIN) {
    return Fd();
  }
  if (error != 0) {
    return fail_errno("connect to the Unix socket " + file_label(path), error);
  }
  return connection;
}

Fd accept_from(const Fd& listener) {
  return prepared(accept(listener.get(), nullptr, nullptr));
}

bool peer_is(const Fd& socket, uid_t user) {
#ifdef __APPLE__
  uid_t uid = 0;
  gid_t gid = 0;
  return getpeereid(socket.get(), &uid, &gid) == 0 && uid == user;
#else
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == user;
#endif
}

void kill_peer(const Fd& socket) {
#ifdef __APPLE__
  pid_t process = 0;
  socklen_t size = sizeof process;
  getsockopt(socket.get(), SOL_LOCAL, LOCAL_PEERPID, &process, &size);
#else
  ucred peer{};
  socklen_t size = sizeof peer;
  getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  const pid_t process = peer.pid;
#endif
  if (process > 1) {
    kill(process, SIGKILL);
  }
}

}  // namespace tapsight
