#include "base/os/fd.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace tapsight {
namespace {

#ifdef __APPLE__
constexpr bool k_poll_sees_pipes_close = false;
#else
constexpr bool k_poll_sees_pipes_close = true;
#endif

/// Works like `poll`. On macOS it uses `select` for pipes, because `poll` there misses the closing of a named pipe.
int portable_poll(std::array<pollfd, 2>& watched, Millis timeout) {
  auto& [target, cancel_pipe] = watched;
  struct stat status {};
  if (k_poll_sees_pipes_close || std::max(target.fd, cancel_pipe.fd) >= FD_SETSIZE || fstat(target.fd, &status) != 0 ||
      !S_ISFIFO(status.st_mode)) {
    return poll(watched.data(), watched.size(), static_cast<int>(timeout.count()));
  }
  fd_set readable{};
  fd_set writable{};
  fd_set* wanted = target.events == POLLIN ? &readable : &writable;
  FD_SET(target.fd, wanted);
  if (cancel_pipe.fd >= 0) {
    FD_SET(cancel_pipe.fd, &readable);
  }
  timeval limit{static_cast<time_t>(timeout / 1s), static_cast<suseconds_t>(timeout % 1s / 1us)};
  const int ready = select(std::max(target.fd, cancel_pipe.fd) + 1, &readable, &writable, nullptr, &limit);
  target.revents = ready > 0 && FD_ISSET(target.fd, wanted) ? target.events : short{0};
  return ready;
}

Io wait_for(int fd, short events, Instant deadline, const Cancel* cancel) {
  std::array<pollfd, 2> watched{{{fd, events, 0}, {cancel != nullptr ? cancel->fd() : -1, POLLIN, 0}}};
  while (cancel == nullptr || !cancel->raised()) {
    const int ready = portable_poll(watched, std::min<Millis>(time_left(deadline), 1h));
    if (ready > 0 && watched[0].revents != 0) {
      return Io::done;
    }
    if (ready == 0 && passed(deadline)) {
      return Io::timed_out;
    }
    if (ready < 0 && errno != EINTR) {
      return Io::closed;
    }
  }
  return Io::cancelled;
}

}  // namespace

void Fd::close() {
  if (m_fd >= 0) {
    ::close(std::exchange(m_fd, -1));
  }
}

void Fd::set_blocking(bool blocking) const {
  const int flags = fcntl(m_fd, F_GETFL);
  fcntl(m_fd, F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK);
}

void Fd::set_close_on_exec() const {
  fcntl(m_fd, F_SETFD, FD_CLOEXEC);
}

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    return fail_errno("make a pipe", errno);
  }
  Pipe created{Fd(ends[0]), Fd(ends[1])};
  created.read.set_close_on_exec();
  created.write.set_close_on_exec();
  return created;
}

Cancel::Cancel() : m_pipe(make_pipe().value()) {
  m_pipe.read.set_blocking(false);
  m_pipe.write.set_blocking(false);
}

void Cancel::raise() {
  m_raised = true;
  std::ignore = write(m_pipe.write.get(), "!", 1);
}

void Cancel::reset() {
  m_raised = false;
  std::array<char, 64> drained{};
  while (read(m_pipe.read.get(), drained.data(), drained.size()) > 0) {
  }
}

bool Cancel::wait_until(Instant instant) const {
  return wait_for(-1, 0, instant, this) != Io::cancelled;
}

Io wait_readable(int fd, Instant deadline, const Cancel* cancel) {
  return wait_for(fd, POLLIN, deadline, cancel);
}

Io wait_writable(int fd, Instant deadline) {
  return wait_for(fd, POLLOUT, deadline, nullptr);
}

Io read_some(int fd, std::span<char> buffer, size_t& count, Instant deadline, const Cancel* cancel) {
  while (true) {
    if (const Io io = wait_readable(fd, deadline, cancel); io != Io::done) {
      return io;
    }
    if (const ssize_t bytes_read = read(fd, buffer.data(), buffer.size());
        bytes_read >= 0 || (errno != EAGAIN && errno != EINTR)) {
      count += std::max<ssize_t>(bytes_read, 0);
      return bytes_read > 0 ? Io::done : Io::closed;
    }
  }
}

Io read_exactly(int fd, size_t count, std::string& bytes, Instant deadline, const Cancel* cancel) {
  bytes.resize(count);
  Io io = Io::done;
  for (size_t received = 0; received < count && io == Io::done;) {
    io = read_some(fd, std::span(bytes).subspan(received), received, deadline, cancel);
  }
  return io;
}

Io write_all(int fd, std::string_view bytes, Instant deadline) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EAGAIN && errno != EINTR) {
      return Io::closed;
    } else if (const Io waited = wait_writable(fd, deadline); waited != Io::done) {
      return waited;
    }
  }
  return Io::done;
}

Io MessageReader::read(int fd, std::string& message, Instant deadline, const Cancel* cancel) {
  while (true) {
    if (const size_t end = m_buffer.find(m_delimiter, m_scanned); end != std::string::npos) {
      message.assign(m_buffer, 0, end);
      m_buffer.erase(0, end + 1);
      m_scanned = 0;
      return Io::done;
    }
    m_scanned = m_buffer.size();
    if (m_scanned > m_limit) {
      return Io::too_large;
    }
    std::array<char, 65536> chunk;
    size_t count = 0;
    if (const Io io = read_some(fd, chunk, count, deadline, cancel); io != Io::done) {
      return io;
    }
    m_buffer.append(chunk.data(), count);
  }
}

}  // namespace tapsight
