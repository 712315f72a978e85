#pragma once

#include <atomic>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/interface.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace tapsight {

/// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : m_fd(fd) {}
  Fd(Fd&& other) noexcept : m_fd(std::exchange(other.m_fd, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(m_fd, other.m_fd);
    return *this;
  }
  Fd(const Fd&) = delete;
  Fd& operator=(const Fd&) = delete;
  ~Fd() { close(); }

  int get() const { return m_fd; }
  explicit operator bool() const { return m_fd >= 0; }
  void close();
  int release() { return std::exchange(m_fd, -1); }
  void set_blocking(bool blocking) const;
  void set_close_on_exec() const;

 private:
  int m_fd = -1;
};

struct Pipe {
  Fd read;
  Fd write;
};
Result<Pipe> make_pipe();

/// A cancellation flag. Another thread or a signal handler raises it, which wakes any wait that watches it.
class Cancel {
 public:
  Cancel();
  void raise();
  void reset();
  bool raised() const { return m_raised; }
  int fd() const { return m_pipe.read.get(); }

  /// Sleeps until `instant`. Returns false if the flag was raised before then.
  bool wait_until(Instant instant) const;
  Result<> sleep(Millis time) const {
    return wait_until(after(time)) ? Result<>() : fail(Code::cancelled, "cancelled");
  }

 private:
  Pipe m_pipe;
  std::atomic<bool> m_raised = false;
};

/// How a wait on a descriptor ended.
enum class Io { done, closed, timed_out, cancelled, too_large };

Io wait_readable(int fd, Instant deadline, const Cancel* cancel = nullptr);
Io wait_writable(int fd, Instant deadline);
/// Waits for at least one byte, reads into `buffer`, and adds the number of bytes read to `count`.
Io read_some(int fd, std::span<char> buffer, size_t& count, Instant deadline, const Cancel* cancel);
Io read_exactly(int fd, size_t count, std::string& bytes, Instant deadline, const Cancel* cancel = nullptr);
Io write_all(int fd, std::string_view bytes, Instant deadline);

/// Cuts a byte stream into messages that end with a delimiter.
class MessageReader {
 public:
  MessageReader(char delimiter, size_t limit) : m_delimiter(delimiter), m_limit(limit) {}

  /// Bytes of an unfinished message are kept for the next call.
  Io read(int fd, std::string& message, Instant deadline, const Cancel* cancel = nullptr);

 private:
  char m_delimiter;
  size_t m_limit;
  std::string m_buffer;
  size_t m_scanned = 0;
};

}  // namespace tapsight
