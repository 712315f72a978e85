#include "daemon/server.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <list>

#include "base/net/unix_socket.hpp"
#include "daemon/log.hpp"
#include "daemon/timeline.hpp"
#include "daemon/worker.hpp"

namespace tapsight {
namespace {

constexpr Millis k_client_timeout = 5s;
constexpr size_t k_max_clients = 200;

enum class ClientState {
  connected,  ///< Its request has not come yet.
  queued,
  offered,  ///< It has been told that it is its turn, and has not yet answered "go".
  running,
  yielded,        ///< Its command is waiting for the screen, and lets other clients go first.
  awaiting_exit,  ///< It needs this daemon to exit, and is disconnected then.
  finished,       ///< Only its reply is left to send.
};

struct ClientConnection {
  Fd socket;
  MessageReader reader{'\n', k_max_request_bytes};
  ClientState state = ClientState::connected;
  Instant deadline = after(k_client_timeout);
  Request request;
  Instant start_time;
  std::string unsent;

  bool has_deadline() const {
    return state == ClientState::connected || state == ClientState::offered || state == ClientState::finished;
  }
  bool has_work() const { return state >= ClientState::queued && state <= ClientState::yielded; }

  bool delays_exit() const { return state != ClientState::connected && state != ClientState::awaiting_exit; }

  void finish(const Json& message) {
    unsent += json_line(message) + "\n";
    state = ClientState::finished;
    deadline = after(k_client_timeout);
  }

  void flush() {
    const ssize_t written = unsent.empty() ? 0 : write(socket.get(), unsent.data(), unsent.size());
    unsent.erase(0, std::max<ssize_t>(written, 0));
    if ((written < 0 && errno != EAGAIN) || (state == ClientState::finished && unsent.empty()) ||
        (has_deadline() && passed(deadline))) {
      socket.close();
    }
  }
};

/// Why the daemon is exiting, in rising priority.
enum class Exit { none, hand_over, idle, stop };

/// The daemon's event loop. Commands run on the `Worker`, so `status` and `stop` are answered even during one.
class Server {
 public:
  Server(const DeviceFolder& folder, Fd listener)
      : m_folder(folder), m_listener(std::move(listener)), m_log(folder.log()), m_runner(folder) {}

  void run(const Cancel& signalled) {
    m_log.write(fmt::format("started as {}", getpid()));
    m_worker = std::make_unique<Worker>(m_runner, m_worker_changed);
    while (m_exit == Exit::none || m_running || std::ranges::any_of(m_clients, &ClientConnection::delays_exit)) {
      wait_for_events(m_exit == Exit::stop ? -1 : signalled.fd());
      if (signalled.raised()) {
        stop();
      }
      serve_clients();
      check_timers_and_lock();
    }
    // Releasing the device may outlast the clients' timeout. Once disconnected, they wait for the device's lock.
    m_listener.close();
    m_clients.clear();
    m_worker.reset();
    if (m_lost_lock) {
      return;  // Another daemon owns the folder now. The processes that this one started end when its pipes close.
    }
    if (m_exit == Exit::hand_over) {
      m_runner.hand_over(m_idle_timeout);
    } else if (m_runner.has_device() || m_exit == Exit::stop) {
      m_runner.shut_down(m_exit == Exit::stop ? CommandRunner::Keep::nothing : CommandRunner::Keep::history_and_logins);
    }
    m_log.write(m_exit == Exit::hand_over ? "handed over" : "ended");
    remove_path(m_folder.socket());
  }

 private:
  void wait_for_events(int signal_fd) {
    std::vector<pollfd> watched = {{m_clients.size() < k_max_clients ? m_listener.get() : -1, POLLIN, 0},
                                   {m_worker_changed.fd(), POLLIN, 0},
                                   {signal_fd, POLLIN, 0}};
    for (const ClientConnection& client : m_clients) {
      watched.push_back(
          {client.socket.get(), static_cast<short>(client.unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0});
    }
    const Instant idle_at = m_last_use + m_idle_timeout;
    const Instant wake_at = passed(idle_at) ? m_next_heartbeat : std::min(m_next_heartbeat, idle_at);
    poll(watched.data(), watched.size(), static_cast<int>(time_left(wake_at).count()));
    m_worker_changed.reset();
  }

  void serve_clients() {
    while (m_clients.size() < k_max_clients) {
      Fd socket = accept_from(m_listener);
      if (!socket) {
        break;
      }
      if (peer_of(socket).user == geteuid()) {
        m_clients.push_back({.socket = std::move(socket)});
      }
    }
    for (ClientConnection& client : m_clients) {
      read_from(client);
    }
    collect_outcome();
    const auto next = std::ranges::find_if(
        m_clients, [](const ClientConnection& client) { return client.socket && client.has_work(); });
    const bool awaits_go = std::ranges::any_of(m_clients, [](const ClientConnection& client) {
      return client.socket && client.state == ClientState::offered;
    });
    const bool can_start = !m_running && !awaits_go && next != m_clients.end();
    if (can_start && next->state == ClientState::yielded) {
      next->request.waited = std::chrono::ceil<Millis>(Clock::now() - next->start_time);
      start(*next);
    } else if (can_start) {
      next->unsent += json_line({{"turn", true}}) + "\n";
      next->state = ClientState::offered;
      next->deadline = after(k_client_timeout);
    }
    for (ClientConnection& client : m_clients) {
      client.flush();
      if (!client.socket && client.state == ClientState::running) {
        m_worker->cancel();
      }
    }
    std::erase_if(m_clients, [](const ClientConnection& client) { return !client.socket; });
  }

  void start(ClientConnection& client) {
    client.state = ClientState::running;
    const Request& request = client.request;
    m_running = {request.procedure ? request.procedure->name : request.arguments.command, client.start_time};
    m_idle_timeout = request.idle_timeout.value_or(m_idle_timeout);
    m_worker->start(request);
  }

  void read_from(ClientConnection& client) {
    std::string line;
    const Io io = client.reader.read(client.socket.get(), line, Clock::now());
    if (io == Io::done && client.state == ClientState::connected) {
      handle_request(client, parse_json(line));
    } else if (io == Io::done && client.state == ClientState::offered && flag_at(parse_json(line), "go")) {
      client.start_time = Clock::now();
      start(client);
    } else if (io != Io::timed_out) {
      client.socket.close();
    }
  }

  void handle_request(ClientConnection& client, const Json& message) {
    const std::string op = text_at(message, "op");
    const bool is_other_build = op == "run" && text_at(message, "build") != build_identity();
    if (op == "status") {
      client.finish({{"device", m_folder.id},
                     {"pid", getpid()},
                     {"build", build_identity()},
                     {"state", m_running ? "busy" : "idle"},
                     {"log", m_folder.log()}});
    } else if (op == "timeline") {
      client.finish({{"commands", Timeline::of_this_process().entries()}});
    } else if (op == "refused") {
      Timeline::of_this_process().note_refused(message);
      client.finish(Json::object());
    } else if (op == "stop" || op == "retire" || is_other_build || (op == "run" && m_exit != Exit::none)) {
      client.state = ClientState::awaiting_exit;
      m_exit = std::max(m_exit, Exit::hand_over);
      if (op == "stop") {
        stop();
      }
    } else if (std::optional<Request> request = op == "run" ? request_from(message) : std::nullopt) {
      client.request = *std::move(request);
      client.state = ClientState::queued;
    } else {
      client.finish(outcome_json(fail(Code::usage, "the daemon cannot read this request")));
    }
  }

  void stop() {
    m_exit = Exit::stop;
    m_worker->cancel();
    for (ClientConnection& client : m_clients) {
      if (client.has_work() && client.state != ClientState::running) {
        client.finish(
            outcome_json(fail(Code::cancelled, "the daemon was stopped; nothing was sent", "tapsight open URL")));
      }
    }
  }

  void collect_outcome() {
    const std::optional<Result<Reply>> outcome = m_worker->take_outcome();
    if (!outcome || !m_running) {
      return;
    }
    const auto client = std::ranges::find(m_clients, ClientState::running, &ClientConnection::state);
    if (client != m_clients.end() && has_yielded(*outcome) && m_exit != Exit::stop) {
      client->state = ClientState::yielded;
      m_clients.splice(m_clients.end(), m_clients, client);
      m_running.reset();
      return;
    }
    if (client != m_clients.end()) {
      client->finish(outcome_json(has_yielded(*outcome) ? fail(Code::cancelled, "cancelled") : *outcome));
    }
    const auto duration = std::chrono::duration_cast<Millis>(Clock::now() - m_running->second);
    // After a usage error the command's name may be any text, which must not reach the log.
    const bool is_name_valid = *outcome || outcome->error().code != Code::usage;
    const std::string_view status = *outcome ? "ok" : code_name(outcome->error().code);
    m_log.write(fmt::format("{} {} {} ms", is_name_valid ? m_running->first : "request", status, duration.count()));
    m_running.reset();
    m_has_served = true;
    m_last_use = Clock::now();
  }

  void check_timers_and_lock() {
    const bool is_busy = m_running || std::ranges::any_of(m_clients, &ClientConnection::has_work);
    if (is_busy || m_worker->must_stay_alive()) {
      m_last_use = Clock::now();
    }
    const bool has_lost_device = !m_worker->has_device() && (m_has_served || passed(m_last_use + k_client_timeout));
    if (m_exit == Exit::none && !is_busy && (has_lost_device || passed(m_last_use + m_idle_timeout))) {
      m_exit = Exit::idle;
    }
    if (!passed(m_next_heartbeat)) {
      return;
    }
    m_next_heartbeat = after(k_heartbeat_interval);
    for (ClientConnection& client : m_clients) {
      client.unsent += client.has_deadline() ? "" : "\n";
    }
    // If the folder was deleted and recreated, clients would take a new lock and drive the device alongside us.
    m_lost_lock = m_lost_lock || !is_same_file(k_lock_descriptor, m_folder.path / "lock");
    if (m_lost_lock) {
      stop();
    } else if (access(m_folder.socket().c_str(), F_OK) != 0) {
      Result<Fd> listener = listen_at(m_folder.socket());
      m_listener = listener ? *std::move(listener) : Fd();
    }
  }

  DeviceFolder m_folder;
  Fd m_listener;
  DaemonLog m_log;
  CommandRunner m_runner;
  Cancel m_worker_changed;
  std::unique_ptr<Worker> m_worker;
  std::list<ClientConnection> m_clients;
  std::optional<std::pair<std::string, Instant>> m_running;  ///< The running command's name and start time.
  Exit m_exit = Exit::none;
  Millis m_idle_timeout = k_default_idle_timeout;
  Instant m_last_use = Clock::now();
  Instant m_next_heartbeat = after(k_heartbeat_interval);
  bool m_has_served = false;
  bool m_lost_lock = false;
};

Result<std::unique_ptr<Server>> start_server(const std::string& id) {
  const DeviceFolder folder = TRY(prepare_device_folder(id));
  if (!is_same_file(k_lock_descriptor, folder.path / "lock")) {
    return fail(Code::usage, "a daemon is started by the first command that needs it", "tapsight daemon start");
  }
  unlink(folder.socket().c_str());
  return std::make_unique<Server>(folder, TRY(listen_at(folder.socket())));
}

}  // namespace

int serve_device(const std::string& id) {
  Fd ready(k_ready_descriptor);
  const Cancel& signalled = cancel_on_signals();
  std::ignore = build_identity();  // Cached now, before the program's file can be replaced.
  const Result<std::unique_ptr<Server>> server = start_server(id);
  write_all(ready.get(), json_line(outcome_json(server.map([](const auto&) { return Reply{}; }))) + "\n", after(1s));
  ready.close();
  if (!server) {
    return exit_status(server.error().code);
  }
  (*server)->run(signalled);
  close(k_lock_descriptor);
  return 0;
}

}  // namespace tapsight
