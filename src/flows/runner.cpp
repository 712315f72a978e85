#include "flows/runner.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <mutex>
#include <thread>

#include "base/text.hpp"
#include "engine/memory/secrets.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

/// A grid takes minutes to notice that a node is dead. Until then, every session that it assigns to that node fails.
constexpr Millis k_grid_timeout = 5min;

Millis since(Instant start) {
  return std::chrono::ceil<Millis>(Clock::now() - start);
}

/// A step may have shown a secret before a later one typed it.
void hide_secrets(FlowRun& run, const Secrets& secrets) {
  for (StepResult& result : run.results) {
    for (std::string* text : {&result.step.source, &result.answer, &result.last_screen}) {
      *text = secrets.redact(*text);
    }
    if (result.fault) {
      result.fault->message = secrets.redact(result.fault->message);
      result.fault->hint = secrets.redact(result.fault->hint);
    }
    for (std::vector<std::string>* texts : {&result.findings, &result.step.words}) {
      std::ranges::transform(*texts, texts->begin(), [&](const std::string& text) { return secrets.redact(text); });
    }
  }
  for (FlowStep& step : run.unreached) {
    step.source = secrets.redact(step.source);
  }
}

class FlowRunner {
 public:
  FlowRunner(const std::vector<Statements>& flows, std::vector<FlowRun>& runs, const DevicePool& pool, Host& host,
             const Cancel& cancel)
      : m_flows(flows), m_runs(runs), m_pool(pool), m_host(host), m_cancel(cancel), m_working(pool.devices.size()) {}

  void work_on(const std::string& device) {
    while (FlowRun* run = next_run()) {
      run->device = device;
      const Instant start = Clock::now();
      if (const Result<> played = play(*run); !played) {
        run->fault = played.error();
      }
      run->time = since(start);
      finish(*run);
      if (run->fault && !m_pool.own && exit_status(run->fault->code) > 1 && !is_built_in(device) &&
          !call(device, {"app-state"}) && retire()) {
        return;
      }
    }
  }

 private:
  FlowRun* next_run() {
    const std::scoped_lock lock(m_mutex);
    return m_next < m_runs.size() ? &m_runs[m_next++] : nullptr;
  }

  /// A lost device leaves the remaining flows to the others. The last device stays, so that each flow gets its error.
  bool retire() {
    const std::scoped_lock lock(m_mutex);
    const bool others = m_working > 1;
    m_working -= others ? 1 : 0;
    return others;
  }

  void progress(const std::string& text) {
    const std::scoped_lock lock(m_mutex);
    m_host.progress(fmt::format("[{}/{}] {}", m_done, m_runs.size(), text));
  }

  void finish(const FlowRun& run) {
    const std::scoped_lock lock(m_mutex);
    ++m_done;
    m_host.show(fmt::format("{:4} {}  {:.1f} s  {}", run.fault ? "FAIL" : "ok", escape(run.file), seconds(run.time),
                            run.device));
    if (!run.in_force.empty()) {
      m_host.show("     in force from before: " + run.in_force);
    }
  }

  Result<Reply> call(const std::string& device, std::vector<std::string> words) {
    words.insert(words.begin(), {"--device", device});
    return m_cancel.raised() ? fail(Code::cancelled, "cancelled") : m_host.run_in_child(words, m_cancel);
  }

  Result<Fd> claim(const FlowRun& run) {
    const Path path = TRY(m_host.device_folder(run.device)) / "run.lock";
    Fd lock = open_file(path, O_RDWR | O_CREAT);
    if (!lock) {
      return fail_errno("open " + file_label(path), errno);
    }
    for (bool announced = false; flock(lock.get(), LOCK_EX | LOCK_NB) != 0;) {
      if (!std::exchange(announced, true)) {
        const std::scoped_lock guard(m_mutex);
        m_host.show(fmt::format("waiting for another run to leave {}", run.device));
      }
      TRY(m_cancel.sleep(50ms));
    }
    return lock;
  }

  /// Retries only if it is certain that no session was created, and the capabilities are not at fault.
  Result<> start_session(const std::string& device) {
    for (const Instant deadline = after(k_grid_timeout);;) {
      const Result<Reply> started = call(device, m_pool.session);
      if (started) {
        m_grid_works = true;
        return {};
      }
      const Error& error = started.error();
      const bool passing = error.code == Code::no_device && (m_grid_works || error.passing);
      if (!passing || passed(deadline) || !m_cancel.wait_until(after(500ms))) {
        return Failure(error);
      }
    }
  }

  Result<> play(FlowRun& run) {
    const Fd lock = TRY(claim(run));
    const Result<> started = m_pool.session.empty() ? Result<>() : start_session(run.device);
    if (started) {
      run.in_force = call(run.device, {"run", "--on-device", "begin"}).value_or(Reply()).text;
    }
    const auto on_its_device = [&](std::vector<std::string> words) { return call(run.device, std::move(words)); };
    Review review(run, m_pool.review, on_its_device, m_cancel);
    Player player(run,
                  {on_its_device, [&] { return m_pool.pictures ? picture_of(run.device).value_or("") : ""; },
                   [&](const std::string& text) { progress(text); }},
                  review, m_cancel);
    Result<> played = started ? player.play(m_flows[&run - m_runs.data()]) : started;
    if (player.has_set_something()) {
      std::ignore = m_host.run_in_child({"--device", run.device, "run", "--on-device", "end"}, Cancel());
    }
    hide_secrets(run, player.secrets());
    played = played.map_error([&](Error error) {
      error.message = player.secrets().redact(error.message);
      return error;
    });
    if (m_pool.own) {
      std::ignore = m_host.run_in_child({"daemon", "stop", "--device", run.device}, Cancel());
    }
    if (const StepResult* failed = run.failed_step(); !played && failed != nullptr) {
      return Failure(failed->fault.value_or(played.error()));
    }
    TRY(std::move(played));
    TRY(player.check_last_page());
    review.after_flow();
    const std::string findings = run.findings_text();
    const Result<> saved = review.save();
    run.only_findings = !saved || !findings.empty();
    return !saved || findings.empty()
               ? saved
               : fail(Code::assertion_failed, findings,
                      m_pool.review.against.empty()
                          ? "mend them, or copy their lines to a file for --accept"
                          : "if that is as you meant it, save the screens again with --save-screens");
  }

  Result<std::string> picture_of(const std::string& device) {
    const Path path = TRY(m_host.device_folder(device)) / "step.jpg";
    TRY(call(device, {"screenshot", "--no-wait", "--output", path}));
    Result<std::string> bytes = read_file(path, size_t{32} << 20U);
    remove_path(path);
    return bytes;
  }

  const std::vector<Statements>& m_flows;
  std::vector<FlowRun>& m_runs;
  const DevicePool& m_pool;
  Host& m_host;
  const Cancel& m_cancel;
  std::atomic<bool> m_grid_works = false;
  std::mutex m_mutex;  ///< Guards what follows, and the terminal.
  size_t m_next = 0;
  size_t m_done = 0;
  size_t m_working;
};

}  // namespace

void run_flows(const std::vector<Statements>& flows, std::vector<FlowRun>& runs, const DevicePool& pool, Host& host,
               const Cancel& cancel) {
  FlowRunner runner(flows, runs, pool, host, cancel);
  std::vector<std::thread> workers;
  workers.reserve(pool.devices.size());
  for (const std::string& device : pool.devices) {
    workers.emplace_back([&] { runner.work_on(device); });
  }
  for (std::thread& worker : workers) {
    worker.join();
  }
}

}  // namespace tapsight
