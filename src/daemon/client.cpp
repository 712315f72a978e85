#include "daemon/client.hpp"

#include <unistd.h>

#include <thread>

#include "base/net/unix_socket.hpp"
#include "daemon/command_runner.hpp"
#include "daemon/server.hpp"
#include "daemon/timeline.hpp"
#include "engine/memory/memory.hpp"

namespace tapsight {
namespace {

constexpr Millis k_reply_timeout = 15s;
constexpr Millis k_lock_timeout = 60s;
constexpr int k_max_lost_replies = 3;

void back_off() {
  std::this_thread::sleep_for(5ms);  // poll() cannot wait for a file lock, or for a socket to be created.
}

class DaemonConnection {
 public:
  explicit DaemonConnection(Fd socket, const Cancel* cancel = nullptr)
      : m_socket(std::move(socket)), m_cancel(cancel) {}

  explicit operator bool() const { return static_cast<bool>(m_socket); }

  Io send_message(const Json& message) const {
    return write_all(m_socket.get(), json_line(message) + "\n", after(k_reply_timeout));
  }

  /// Reads the next message, skipping heartbeats, which are empty lines.
  Io read_message(Json& message, Millis max_wait = k_reply_timeout) {
    std::string line;
    Io io = Io::done;
    while (line.empty() && io == Io::done) {
      io = m_reader.read(m_socket.get(), line, after(max_wait), m_cancel);
    }
    message = io == Io::done ? parse_json(line) : Json();
    return io;
  }

  /// Sends a message and reads the answer. A daemon that sends not even a heartbeat is hung. It is killed, because it
  /// holds the device and might send input long after its caller has given up.
  Io exchange(const Json& message, Json& answer) {
    Io io = send_message(message);
    m_was_delivered = io == Io::done;
    if (m_was_delivered) {
      io = read_message(answer);
    }
    if (io == Io::timed_out) {
      kill_peer(m_socket);
    }
    return io;
  }

  /// Whether the whole message of the last `exchange` was written.
  bool was_delivered() const { return m_was_delivered; }

 private:
  Fd m_socket;
  const Cancel* m_cancel;
  bool m_was_delivered = false;
  MessageReader m_reader{'\n', k_max_reply_bytes};
};

Result<DaemonConnection> connect_to_daemon(const DeviceFolder& folder, const Cancel* cancel = nullptr) {
  Fd socket = TRY(connect_to(folder.socket()));
  if (socket && peer_of(socket).user != geteuid()) {
    return fail(Code::system_error, fmt::format("another user listens on {}", display_path(folder.socket())),
                "set TAPSIGHT_HOME to a folder of your own");
  }
  return DaemonConnection(std::move(socket), cancel);
}

Failure no_answer_error(const DeviceFolder& folder) {
  return fail(Code::device_unavailable, fmt::format("the process that drives {} does not answer", folder.id),
              fmt::format("see its id in {}, and end it", display_path(folder.log())));
}

Result<> start_daemon(const DeviceFolder& folder, const Fd& lock) {
  if (build_identity() != installed_build_identity()) {
    return fail(Code::system_error, "tapsight has been updated since this process started", "start it again");
  }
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

struct DeviceLock {
  Fd file;
  bool had_daemon = false;
};

/// Waits for the device's lock. A daemon that holds it is told to exit by `exit_op`: `retire` (hand over) or `stop`.
Result<DeviceLock> take_device_lock(const DeviceFolder& folder, const char* exit_op, const Cancel& cancel) {
  bool had_daemon = false;
  for (const Instant deadline = after(k_lock_timeout); !passed(deadline); TRY(cancel.sleep(5ms))) {
    if (Fd lock = TRY(folder.try_lock())) {
      return DeviceLock{std::move(lock), had_daemon};
    }
    if (access(folder.socket().c_str(), F_OK) != 0) {
      continue;  // The lock is held by a command that runs without a daemon, and will soon be released.
    }
    if (DaemonConnection daemon = TRY(connect_to_daemon(folder))) {
      Json ignored;
      daemon.exchange({{"op", exit_op}}, ignored);
      had_daemon = true;
    }
  }
  return no_answer_error(folder);
}

/// The outer result fails if the daemon gave no answer. The inner result is the daemon's answer.
Result<Result<Reply>> send_request(const DeviceFolder& folder, const Request& request, bool sends_input,
                                   const Cancel* cancel) {
  const Json message = request_json(request);
  int lost_replies = 0;
  for (Instant deadline = after(k_lock_timeout); !passed(deadline) && lost_replies < k_max_lost_replies;) {
    DaemonConnection daemon = TRY(connect_to_daemon(folder, cancel));
    if (!daemon) {
      if (const Fd lock = TRY(folder.try_lock())) {
        TRY(start_daemon(folder, lock));
      } else {
        back_off();
      }
      continue;
    }
    // The daemon does nothing until it receives "go", so until then the request can safely be sent again.
    Json answer;
    const Instant queued_at = Clock::now();
    Io io = daemon.exchange(message, answer);
    deadline += Clock::now() - queued_at;
    Sent sent = Sent::no;
    if (io == Io::done && flag_at(answer, "turn")) {
      io = daemon.exchange({{"go", true}}, answer);
      sent = daemon.was_delivered() && sends_input ? Sent::unknown : Sent::no;
      lost_replies += daemon.was_delivered() ? 1 : 0;
    }
    if (io == Io::done) {
      Result<Result<Reply>> finished(tl::in_place, outcome_from(std::move(answer)));
      return finished;
    }
    if (io == Io::cancelled) {
      return fail(Code::cancelled, "cancelled", "", sent);
    }
    if (sent == Sent::unknown) {
      return fail(Code::outcome_unknown, "the daemon was lost while it ran the command; input may have been sent",
                  "look before trying again: tapsight ui", sent);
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

/// Null if there is no daemon.
Json ask_running_daemon(const DeviceFolder& folder, const Json& message) {
  Json answer;
  if (Result<DaemonConnection> daemon = connect_to_daemon(folder);
      daemon && *daemon && daemon->send_message(message) == Io::done) {
    daemon->read_message(answer, 2s);
  }
  return answer;
}

}  // namespace

Result<Reply> run_in_daemon(const DeviceFolder& folder, const Request& request, bool sends_input,
                            const Cancel* cancel) {
  Result<Result<Reply>> answer = send_request(folder, request, sends_input, cancel);
  if (!answer && answer.error().code == Code::sandbox) {
    return run_in_process(folder, request, cancel);
  }
  return TRY(std::move(answer));
}

Result<Reply> run_in_process(const DeviceFolder& folder, Request request, const Cancel* cancel) {
  const Cancel& interrupt = cancel != nullptr ? *cancel : cancel_on_signals();
  for (const Instant start = Clock::now();; request.waited = std::chrono::ceil<Millis>(Clock::now() - start)) {
    DeviceLock lock = TRY(take_device_lock(folder, "retire", interrupt));
    CommandRunner runner(folder);
    Result<Reply> outcome = runner.run(request, interrupt);
    runner.hand_over(request.idle_timeout.value_or(k_default_idle_timeout));
    if (!has_yielded(outcome)) {
      return outcome;
    }
    lock.file.close();
    TRY(interrupt.sleep(20ms));  // Long enough for another process to take the lock.
  }
}

Json query_daemon(const DeviceFolder& folder, const char* op) {
  return ask_running_daemon(folder, {{"op", op}});
}

void tell_of_refusal(const std::string& device, const std::string& caller, const std::string& line,
                     const Error& error) {
  if (std::error_code ignored; !std::filesystem::exists(home_path(), ignored)) {
    return;
  }
  for (const DeviceFolder& folder : known_device_folders().value_or(std::vector<DeviceFolder>())) {
    if (device.empty() || folder.id == device) {
      ask_running_daemon(folder,
                         {{"op", "refused"}, {"caller", caller}, {"line", line}, {"answer", timeline_answer(error)}});
    }
  }
}

Result<bool> stop_device(const DeviceFolder& folder) {
  const DeviceLock lock = TRY(take_device_lock(folder, "stop", Cancel()));
  const bool had_device = CommandRunner(folder).shut_down(CommandRunner::Keep::nothing);
  forget_memory(folder.path);
  remove_path(folder.path / k_profiles_folder);
  remove_path(folder.path / k_site_backup_file);
  return lock.had_daemon || had_device;
}

}  // namespace tapsight
