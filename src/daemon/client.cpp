#include "daemon/client.hpp"

#include <unistd.h>

#include <thread>

#include "base/net/unix_socket.hpp"
#include "daemon/driver.hpp"
#include "daemon/server.hpp"
#include "engine/memory/memory.hpp"

namespace tapsight {
namespace {

constexpr Millis k_silence_limit = 15s;
constexpr Millis k_lock_timeout = 60s;

void back_off() {
  std::this_thread::sleep_for(5ms);  // Neither a lock nor a socket that is yet to be made can be polled.
}

class DaemonConnection {
 public:
  explicit DaemonConnection(Fd socket) : m_socket(std::move(socket)) {}

  explicit operator bool() const { return static_cast<bool>(m_socket); }

  Io send_message(const Json& message) const {
    return write_all(m_socket.get(), json_line(message) + "\n", after(k_silence_limit));
  }

  /// The next message that is not a heartbeat.
  Io read_message(Json& message, Millis max_wait = k_silence_limit) {
    std::string line;
    Io io = Io::done;
    while (line.empty() && io == Io::done) {
      io = m_reader.read(m_socket.get(), line, after(max_wait));
    }
    message = io == Io::done ? parse_json(line) : Json();
    return io;
  }

  /// A daemon's loop never blocks, so a silent daemon is hung. It is killed: it holds the device, and might wake up and
  /// send input long after its caller has given up. `said` tells whether the whole message was sent.
  Io ask_or_kill(const Json& message, Json& answer, bool& said) {
    Io io = send_message(message);
    said = io == Io::done;
    io = said ? read_message(answer) : io;
    if (io == Io::timed_out) {
      kill_peer(m_socket);
    }
    return io;
  }

 private:
  Fd m_socket;
  MessageReader m_reader{'\n', k_largest_reply};
};

Result<DaemonConnection> connect_to_daemon(const DeviceFolder& folder) {
  Fd socket = TRY(connect_to(folder.socket()));
  if (socket && peer_of(socket).user != geteuid()) {
    return fail(Code::system_error, fmt::format("another user listens on {}", file_label(folder.socket())),
                "set TAPSIGHT_HOME to a folder of your own");
  }
  return DaemonConnection(std::move(socket));
}

Failure no_answer_error(const DeviceFolder& folder) {
  return fail(Code::device_unavailable, fmt::format("the process that drives {} does not answer", folder.id),
              fmt::format("see its id in {}, and end it", file_label(folder.log())));
}

Result<> start_daemon(const DeviceFolder& folder, const Fd& lock) {
  Pipe ready = TRY(make_pipe());
  static_assert(k_lock_descriptor == 3 && k_ready_descriptor == 4);
  const pid_t child = TRY(spawn({{executable_path(), std::string(k_serve_flag), folder.id},
                                 {-1, -1, -1, lock.get(), ready.write.get()},
                                 {{"TAPSIGHT_HOME", folder.path.parent_path()}}}));
  ready.write.close();
  Json outcome;
  if (DaemonConnection(std::move(ready.read)).read_message(outcome) != Io::done) {
    const std::optional<int> status = wait_for_exit(child, after(500ms));
    return fail(
        Code::system_error,
        status ? fmt::format("the daemon ended at its start, with status {}", *status) : "the daemon did not start",
        "run without it: TAPSIGHT_NO_DAEMON=1");
  }
  TRY(outcome_from(std::move(outcome)));
  return {};
}

/// Tells a daemon to exit, and waits until it has. False if there was none.
Result<bool> dismiss_daemon(const DeviceFolder& folder, const char* op) {
  DaemonConnection daemon = TRY(connect_to_daemon(folder));
  Json ignored;
  if (bool said = false; daemon) {
    daemon.ask_or_kill({{"op", op}}, ignored, said);
  }
  return static_cast<bool>(daemon);
}

Result<Fd> take_lock(const DeviceFolder& folder, const char* op, bool& dismissed) {
  for (const Instant deadline = after(k_lock_timeout); !passed(deadline); back_off()) {
    if (Fd lock = TRY(folder.try_lock())) {
      return lock;
    }
    // Without a socket, the holder is another command that runs in its own process, and will soon be done.
    dismissed = (access(folder.socket().c_str(), F_OK) == 0 && TRY(dismiss_daemon(folder, op))) || dismissed;
  }
  return no_answer_error(folder);
}

Result<Reply> send_request(const DeviceFolder& folder, const Request& request, bool acts, bool& reached) {
  const Json message = request_json(request);
  int lost_replies = 0;
  for (Instant deadline = after(k_lock_timeout); !passed(deadline) && lost_replies < 3;) {
    DaemonConnection daemon = TRY(connect_to_daemon(folder));
    if (!daemon) {
      const Fd lock = TRY(folder.try_lock());
      TRY(lock ? start_daemon(folder, lock) : (back_off(), Result<>()));
      continue;
    }
    // The daemon does nothing until it hears "go", so until then the request can safely be made again.
    Json answer;
    const Instant asked = Clock::now();
    bool was_sent = false;
    Io io = daemon.ask_or_kill(message, answer, was_sent);
    deadline += Clock::now() - asked;
    if (io == Io::done && flag_at(answer, "turn")) {
      io = daemon.ask_or_kill({{"go", true}}, answer, was_sent);
      if (was_sent && io != Io::done && acts) {
        return fail(Code::outcome_unknown, "the daemon was lost while it ran the command; input may have been sent",
                    "look before trying again: tapsight ui", Sent::unknown);
      }
      lost_replies += was_sent ? 1 : 0;
    }
    if (io == Io::done) {
      reached = true;
      return outcome_from(std::move(answer));
    }
    if (io == Io::timed_out) {
      return fail(Code::device_unavailable,
                  fmt::format("the process that drove {} was hung, and has been ended", folder.id),
                  "try again; the built-in browser needs tapsight open URL");
    }
    if (io != Io::closed) {
      break;
    }
    back_off();
  }
  return no_answer_error(folder);
}

}  // namespace

Result<Reply> run_in_daemon(const DeviceFolder& folder, const Request& request, bool acts) {
  bool reached = false;
  Result<Reply> outcome = send_request(folder, request, acts, reached);
  return !reached && !outcome && outcome.error().code == Code::sandbox ? run_in_process(folder, request) : outcome;
}

Result<Reply> run_in_process(const DeviceFolder& folder, const Request& request) {
  Request turn = request;
  for (const Instant start = Clock::now();; turn.waited = std::chrono::ceil<Millis>(Clock::now() - start)) {
    bool dismissed = false;
    Fd lock = TRY(take_lock(folder, "retire", dismissed));
    Driver driver(folder);
    Result<Reply> outcome = driver.run(turn, cancel_on_signals());
    driver.hand_over(request.idle_timeout.value_or(k_usual_idle_timeout));
    if (!has_yielded(outcome)) {
      return outcome;
    }
    lock.close();
    TRY(cancel_on_signals().sleep(20ms));  // Long enough for another process to take the lock.
  }
}

Json daemon_status_of(const DeviceFolder& folder, const char* part) {
  Json status;
  if (Result<DaemonConnection> daemon = connect_to_daemon(folder);
      daemon && *daemon && daemon->send_message({{"op", part}}) == Io::done) {
    daemon->read_message(status, 2s);
  }
  return status;
}

Result<bool> stop_device(const DeviceFolder& folder) {
  bool dismissed = false;
  const Fd lock = TRY(take_lock(folder, "stop", dismissed));
  const bool left_behind = Driver(folder).shut_down(false);
  forget_memory(folder.path);
  remove_path(folder.path / k_kept_data);
  return dismissed || left_behind;
}

}  // namespace tapsight
