#include "base/os/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_output_bytes = size_t{64} << 20U;

/// Reads one chunk, and closes the descriptor at end of file.
void read_chunk(Fd& from, std::string& into) {
  std::array<char, 65536> chunk;
  const ssize_t count = read(from.get(), chunk.data(), chunk.size());
  if (count > 0 && into.size() < k_max_output_bytes) {
    into.append(chunk.data(), count);
  } else if (count >= 0 || errno != EINTR) {
    from.close();
  }
}

void write_chunk(Fd& to, std::string_view& rest) {
  const ssize_t count = write(to.get(), rest.data(), rest.size());
  rest.remove_prefix(std::max<ssize_t>(count, 0));
  if (rest.empty() || (count < 0 && errno != EAGAIN && errno != EINTR)) {
    to.close();
  }
}

}  // namespace

Result<ProcessResult> run_process(const std::vector<std::string>& arguments, const Environment& environment,
                                  std::string_view input, Instant deadline, const Cancel& cancel) {
  Pipe in = TRY(make_pipe());
  Pipe out = TRY(make_pipe());
  Pipe error = TRY(make_pipe());
  const pid_t child = TRY(spawn({arguments, {in.read.get(), out.write.get(), error.write.get()}, environment}));
  in.read.close();
  out.write.close();
  error.write.close();
  in.write.set_blocking(false);

  ProcessResult result;
  while ((out.read || error.read) && !cancel.raised() && !passed(deadline)) {
    std::array<pollfd, 4> watched{{{in.write.get(), POLLOUT, 0},
                                   {out.read.get(), POLLIN, 0},
                                   {error.read.get(), POLLIN, 0},
                                   {cancel.fd(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), static_cast<int>(time_left(deadline).count()));
    if (watched[0].revents != 0) {
      write_chunk(in.write, input);
    }
    if (watched[1].revents != 0) {
      read_chunk(out.read, result.out);
    }
    if (watched[2].revents != 0) {
      read_chunk(error.read, result.error);
    }
  }
  if (const std::optional<int> status = wait_for_exit(child, cancel.raised() ? Clock::now() : deadline)) {
    result.status = *status;
    return result;
  }
  // The child leads a process group and has not been reaped, so its pid cannot have been reused.
  kill(-child, SIGKILL);
  wait_for_exit(child, after(1s));
  return cancel.raised() ? fail(Code::cancelled, "cancelled")
                         : fail(Code::timeout, Path(arguments[0]).filename().string() + " did not finish in time");
}

bool process_exists(pid_t process) {
  return process > 0 && (kill(process, 0) == 0 || errno != ESRCH);
}

Result<> BackgroundProcess::start(Launch launch) {
  stop();
  const Fd record = open_file(m_lock, O_WRONLY | O_CREAT | O_EXCL);
  const Fd lock = record ? open_file(m_lock, O_RDONLY) : Fd();  // The child must not be able to change the pid.
  if (!lock || flock(lock.get(), LOCK_EX) != 0) {
    return fail_errno("lock " + display_path(m_lock), errno);
  }
  launch.descriptors.push_back(lock.get());
  m_child = TRY(spawn(launch));
  // A later process finds the child by the pid in the lock file, so the child must not run without that.
  if (write_all(record.get(), std::to_string(*m_child), after(1s)) != Io::done) {
    const int cause = errno;
    stop();
    return fail_errno("write " + display_path(m_lock), cause);
  }
  return {};
}

bool BackgroundProcess::runs() {
  if (m_child && wait_for_exit(*m_child, Clock::now())) {
    m_child.reset();
  }
  const Fd lock = open_file(m_lock, O_RDWR);
  return lock && flock(lock.get(), LOCK_SH | LOCK_NB) != 0;
}

void BackgroundProcess::end_with(int first_signal) {
  const pid_t leader = m_child.value_or(rounded(parse_number(read_file(m_lock, 100).value_or("")).value_or(0)));
  const Cancel never_raised;
  for (const int signal : {first_signal, SIGKILL}) {
    if (leader > 1 && runs() && ::kill(-leader, signal) != 0) {
      ::kill(leader, signal);  // The child has not called setsid yet, so it leads no group.
    }
    for (const Instant deadline = after(2s); runs() && !passed(deadline);) {
      never_raised.wait_until(after(5ms));
    }
  }
  if (m_child) {
    wait_for_exit(*m_child, after(1s));
    m_child.reset();
  }
  remove_path(m_lock);
}

}  // namespace tapsight
