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
constexpr size_t k_most_clients = 200;

struct Client {
  enum class Stage {
    greeting,  ///< Its request has not come yet.
    queued,
    offered,  ///< It has been told that it is next, and has not yet said go.
    running,
    yielded,   ///< It waits for something on the screen, and lets the others go first.
    parked,    ///< It waits for this daemon to end.
    finished,  ///< Only its reply is left to send.
  };

  Fd socket;
  MessageReader reader{'\n', k_largest_request};
  Stage stage = Stage::greeting;
  Instant deadline = after(k_client_timeout);
  Request request;
  Instant began;
  std::string unsent;

  bool has_deadline() const { return stage == Stage::greeting || stage == Stage::offered || stage == Stage::finished; }
  bool has_work() const { return stage >= Stage::queued && stage <= Stage::yielded; }

  void finish(const Json& message) {
    unsent += json_line(message) + "\n";
    stage = Stage::finished;
    deadline = after(k_client_timeout);
  }

  void flush() {
    const ssize_t written = unsent.empty() ? 0 : write(socket.get(), unsent.data(), unsent.size());
    unsent.erase(0, std::max<ssize_t>(written, 0));
    if ((written < 0 && errno != EAGAIN) || (stage == Stage::finished && unsent.empty()) ||
        (has_deadline() && passed(deadline))) {
      socket.close();
    }
  }
};

enum class Ending { none, hand_over, shut_down, stop };

/// Never blocks, so that status and stop are answered whatever the device is doing.
class Server {
 public:
  Server(const DeviceFolder& folder, Fd listener)
      : m_folder(folder), m_listener(std::move(listener)), m_log(folder.log()), m_driver(folder) {}

  void run(const Cancel& signalled) {
    m_log.write(fmt::format("started as {}", getpid()));
    m_worker = std::make_unique<Worker>(m_driver, m_worker_changed);
    while (m_ending == Ending::none || m_running || std::ranges::any_of(m_clients, [](const Client& client) {
             return client.stage != Client::Stage::parked && client.stage != Client::Stage::greeting;
           })) {
      wait_for_anything(m_ending == Ending::stop ? -1 : signalled.fd());
      if (signalled.raised()) {
        stop();
      }
      serve_clients();
      check_timers_and_lock();
    }
    // Releasing the device may outlast the clients' timeout, so disconnect them. They wait for the lock instead.
    m_listener.close();
    m_clients.clear();
    m_worker.reset();
    if (m_lost_lock) {
      return;  // The folder is another daemon's now. What we started ends when our pipes close.
    }
    if (m_ending == Ending::hand_over) {
      m_driver.hand_over(m_idle_timeout);
    } else if (m_driver.has_device() || m_ending == Ending::stop) {
      m_driver.shut_down(m_ending != Ending::stop);
    }
    m_log.write(m_ending == Ending::hand_over ? "handed over" : "ended");
    remove_path(m_folder.socket());
  }

 private:
  void wait_for_anything(int signal_fd) {
    std::vector<pollfd> watched = {{m_clients.size() < k_most_clients ? m_listener.get() : -1, POLLIN, 0},
                                   {m_worker_changed.fd(), POLLIN, 0},
                                   {signal_fd, POLLIN, 0}};
    for (const Client& client : m_clients) {
      watched.push_back(
          {client.socket.get(), static_cast<short>(client.unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0});
    }
    const Instant idle_at = m_last_use + m_idle_timeout;
    poll(watched.data(), watched.size(),
         static_cast<int>(time_left(passed(idle_at) ? m_next_heartbeat : std::min(m_next_heartbeat, idle_at)).count()));
    m_worker_changed.reset();
  }

  void serve_clients() {
    while (m_clients.size() < k_most_clients) {
      Fd socket = accept_from(m_listener);
      if (!socket) {
        break;
      }
      if (peer_of(socket).user == geteuid()) {
        m_clients.push_back({.socket = std::move(socket)});
      }
    }
    for (Client& client : m_clients) {
      read_from(client);
    }
    collect_outcome();
    const auto next =
        std::ranges::find_if(m_clients, [](const Client& client) { return client.socket && client.has_work(); });
    const bool offered = std::ranges::any_of(
        m_clients, [](const Client& client) { return client.socket && client.stage == Client::Stage::offered; });
    const bool is_free = !m_running && !offered && next != m_clients.end();
    if (is_free && next->stage == Client::Stage::yielded) {
      next->request.waited = std::chrono::ceil<Millis>(Clock::now() - next->began);
      start(*next);
    } else if (is_free) {
      next->unsent += json_line({{"turn", true}}) + "\n";
      next->stage = Client::Stage::offered;
      next->deadline = after(k_client_timeout);
    }
    for (Client& client : m_clients) {
      client.flush();
      if (!client.socket && client.stage == Client::Stage::running) {
        m_worker->cancel();
      }
    }
    std::erase_if(m_clients, [](const Client& client) { return !client.socket; });
  }

  void start(Client& client) {
    client.stage = Client::Stage::running;
    m_running = {client.request.arguments.command, client.began};
    m_idle_timeout = client.request.idle_timeout.value_or(m_idle_timeout);
    m_worker->start(client.request);
  }

  void read_from(Client& client) {
    std::string line;
    const Io io = client.reader.read(client.socket.get(), line, Clock::now());
    if (io == Io::done && client.stage == Client::Stage::greeting) {
      handle_request(client, parse_json(line));
    } else if (io == Io::done && client.stage == Client::Stage::offered && flag_at(parse_json(line), "go")) {
      client.began = Clock::now();
      start(client);
    } else if (io != Io::timed_out) {
      client.socket.close();
    }
  }

  void handle_request(Client& client, const Json& message) {
    const std::string op = text_at(message, "op");
    const bool other_build = op == "run" && text_at(message, "build") != build_identity();
    if (op == "status") {
      client.finish({{"device", m_folder.id},
                     {"pid", getpid()},
                     {"build", build_identity()},
                     {"state", m_running ? "busy" : "idle"},
                     {"log", m_folder.log()}});
    } else if (op == "timeline") {
      client.finish({{"commands", Timeline::of_this_process().entries()}});
    } else if (op == "stop" || op == "retire" || other_build || (op == "run" && m_ending != Ending::none)) {
      client.stage = Client::Stage::parked;
      m_ending = std::max(m_ending, Ending::hand_over);
      if (op == "stop") {
        stop();
      }
    } else if (std::optional<Request> request = op == "run" ? request_from(message) : std::nullopt) {
      client.request = *std::move(request);
      client.stage = Client::Stage::queued;
    } else {
      client.finish(outcome_json(fail(Code::usage, "the daemon cannot read this request")));
    }
  }

  void stop() {
    m_ending = Ending::stop;
    m_worker->cancel();
    for (Client& client : m_clients) {
      if (client.has_work() && client.stage != Client::Stage::running) {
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
    const auto client = std::ranges::find(m_clients, Client::Stage::running, &Client::stage);
    if (client != m_clients.end() && has_yielded(*outcome) && m_ending != Ending::stop) {
      client->stage = Client::Stage::yielded;
      m_clients.splice(m_clients.end(), m_clients, client);
      m_running.reset();
      return;
    }
    if (client != m_clients.end()) {
      client->finish(outcome_json(has_yielded(*outcome) ? fail(Code::cancelled, "cancelled") : *outcome));
    }
    const auto took = std::chrono::duration_cast<Millis>(Clock::now() - m_running->second);
    const bool known = *outcome || outcome->error().code != Code::usage;
    m_log.write(fmt::format("{} {} {} ms", known ? m_running->first : "request",
                            *outcome ? "ok" : code_name(outcome->error().code), took.count()));
    m_running.reset();
    m_served = true;
    m_last_use = Clock::now();
  }

  void check_timers_and_lock() {
    const bool at_work = m_running || std::ranges::any_of(m_clients, &Client::has_work);
    if (at_work || m_worker->must_stay_alive()) {
      m_last_use = Clock::now();
    }
    const bool deviceless = !m_worker->has_device() && (m_served || passed(m_last_use + k_client_timeout));
    if (m_ending == Ending::none && !at_work && (deviceless || passed(m_last_use + m_idle_timeout))) {
      m_ending = Ending::shut_down;
    }
    if (!passed(m_next_heartbeat)) {
      return;
    }
    m_next_heartbeat = after(k_heartbeat);
    for (Client& client : m_clients) {
      client.unsent += client.has_deadline() ? "" : "\n";
    }
    // If the folder was deleted and recreated, clients would take a new lock and drive the device alongside us.
    m_lost_lock = m_lost_lock || !holds_current_lock();
    if (m_lost_lock) {
      stop();
    } else if (access(m_folder.socket().c_str(), F_OK) != 0) {
      Result<Fd> listener = listen_at(m_folder.socket());
      m_listener = listener ? *std::move(listener) : Fd();
    }
  }

  bool holds_current_lock() const { return is_same_file(k_lock_descriptor, m_folder.path / "lock"); }

  DeviceFolder m_folder;
  Fd m_listener;
  DaemonLog m_log;
  Driver m_driver;
  Cancel m_worker_changed;
  std::unique_ptr<Worker> m_worker;
  std::list<Client> m_clients;
  std::optional<std::pair<std::string, Instant>> m_running;  ///< The command that the worker has, and since when.
  Ending m_ending = Ending::none;
  Millis m_idle_timeout = k_usual_idle_timeout;
  Instant m_last_use = Clock::now();
  Instant m_next_heartbeat = after(k_heartbeat);
  bool m_served = false;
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
  std::ignore = build_identity();  // Taken now, before the file can be replaced.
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
