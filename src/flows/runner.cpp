#include "flows/runner.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <list>
#include <mutex>

#include "base/os/thread.hpp"
#include "base/text.hpp"
#include "engine/conditions/overrides.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

/// A grid takes minutes to notice that a node is dead. Until then, every session that it assigns to that node fails.
constexpr Millis k_grid_timeout = 5min;

Result<std::string> save_settings(Session& session, const Nothing& /*input*/) {
  return save_overrides(session);
}

Result<Nothing> restore_settings(Session& session, const Nothing& /*input*/) {
  return restore_overrides(session).map([] { return nullptr; });
}

const Procedure begin_flow("begin-flow", save_settings, {Trait::leaves_notices_queued});
const Procedure end_flow("end-flow", restore_settings, {Trait::leaves_notices_queued});

/// Masks the secrets in the whole run, since an early step may have shown a text that a later one typed as a password.
void redact_secrets(FlowRun& run, const Secrets& secrets) {
  for (StepResult& result : run.results) {
    for (std::string* text : {&result.step.source, &result.answer, &result.last_screen}) {
      *text = secrets.redact(*text);
    }
    if (result.error) {
      result.error->message = secrets.redact(result.error->message);
      result.error->hint = secrets.redact(result.error->hint);
    }
    for (std::string& finding : result.findings) {
      finding = secrets.redact(finding);
    }
  }
  for (FlowStep& step : run.skipped) {
    step.source = secrets.redact(step.source);
  }
}

class FlowRunner {
 public:
  FlowRunner(const std::vector<Statements>& flows, std::vector<FlowRun>& runs, const DevicePool& pool, Host& host,
             const Cancel& cancel)
      : m_flows(flows),
        m_runs(runs),
        m_pool(pool),
        m_host(host),
        m_cancel(cancel),
        m_working_device_count(pool.devices.size()) {}

  void run_on_device(const std::string& device) {
    const DeviceClient client(m_host, device, m_cancel);
    while (FlowRun* run = next_run()) {
      run->device = device;
      const Instant start = Clock::now();
      if (const Result<> played = catch_exceptions([&] { return play(*run, client); }); !played) {
        run->error = played.error();
      }
      run->time = std::chrono::ceil<Millis>(Clock::now() - start);
      finish(*run);
      const bool may_be_lost =
          run->error && !is_screen_failure(run->error->code) && !m_pool.is_temporary && !is_built_in(device);
      if (may_be_lost && !client.run({"app-state"}) && try_retire_device()) {
        return;
      }
    }
  }

 private:
  FlowRun* next_run() {
    const std::scoped_lock lock(m_mutex);
    return m_next_index < m_runs.size() ? &m_runs[m_next_index++] : nullptr;
  }

  /// Takes a lost device out of the pool. Returns false for the last one, which stays to give each flow an error.
  bool try_retire_device() {
    const std::scoped_lock lock(m_mutex);
    if (m_working_device_count == 1) {
      return false;
    }
    --m_working_device_count;
    return true;
  }

  void progress(const std::string& text) {
    const std::scoped_lock lock(m_mutex);
    m_host.progress(fmt::format("[{}/{}] {}", m_finished_count, m_runs.size(), text));
  }

  void finish(const FlowRun& run) {
    const std::scoped_lock lock(m_mutex);
    ++m_finished_count;
    m_host.show(fmt::format("{:4} {}  {:.1f} s  {}", run.error ? "FAIL" : "ok", escape(run.file), seconds(run.time),
                            run.device));
    for (const std::string& remark : run.remarks()) {
      m_host.show("     " + remark);
    }
  }

  Result<Fd> lock_device(const std::string& device, const Path& folder) {
    const Path path = folder / "run.lock";
    Fd lock = open_file(path, O_RDWR | O_CREAT);
    if (!lock) {
      return fail_errno("open " + display_path(path), errno);
    }
    if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
      const std::scoped_lock guard(m_mutex);
      m_host.show(fmt::format("waiting for another run to leave {}", device));
    }
    while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
      TRY(m_cancel.sleep(50ms));
    }
    return lock;
  }

  /// Starts a grid session. It retries only if no session was created, and the capabilities cannot be the cause.
  Result<> start_session(const DeviceClient& client) {
    for (const Instant deadline = after(k_grid_timeout);;) {
      const Result<Reply> started = client.run(*m_pool.start_session);
      if (started) {
        m_has_started_session = true;
        return {};
      }
      const Error& error = started.error();
      const bool can_retry = error.code == Code::no_device && (m_has_started_session || error.transient);
      if (!can_retry || passed(deadline) || !m_cancel.wait_until(after(500ms))) {
        return Failure(error);
      }
    }
  }

  Result<> play(FlowRun& run, const DeviceClient& client) {
    const Path folder = TRY(m_host.device_folder(run.device));
    const Fd lock = TRY(lock_device(run.device, folder));
    Review review(run, m_pool.review, client);
    Player player(
        run, client, review,
        {.platform = [&] { return effective_platform(run.device, folder); },
         .screenshot = [&] { return m_pool.takes_screenshots ? take_screenshot(client, folder).value_or("") : ""; },
         .progress = [&](const std::string& text) { progress(text); }});
    Result<> played = m_pool.start_session ? start_session(client) : Result<>();
    if (played && m_pool.install) {
      played = client.run(*m_pool.install).map([](const Reply&) {});
    }
    if (played) {
      run.in_force = client.call(begin_flow).value_or(ProcedureReply<std::string>()).output;
      played = player.play(m_flows[&run - m_runs.data()]);
    }
    if (played) {
      played = review.after_flow();
    }
    clean_up(run.device, player);
    redact_secrets(run, player.secrets());
    if (!played) {
      played.error().message = player.secrets().redact(played.error().message);
      const StepResult* failed = run.failed_step();
      return Failure(failed == nullptr ? played.error() : *failed->error);
    }
    TRY(player.check_last_page());
    TRY(player.check_values_kept());
    TRY(review.finish());
    const std::string findings = run.findings_text();
    if (findings.empty()) {
      return {};
    }
    run.only_findings = true;
    return fail(Code::assertion_failed, findings,
                m_pool.review.against.empty() ? "fix them, or copy their lines to a file for --accept"
                                              : "if the change is intended, save the screens again with "
                                                "--save-screens; if it differs in every run, add --runs 3 to that");
  }

  /// Restores the device's settings and stops a temporary device, even after a cancel.
  void clean_up(const std::string& device, const Player& player) {
    const Cancel never_cancelled;
    const DeviceClient client(m_host, device, never_cancelled);
    if (player.has_changed_settings()) {
      std::ignore = client.call(end_flow);
    }
    if (m_pool.is_temporary) {
      std::ignore = client.run({"daemon stop"});
    }
  }

  const std::vector<Statements>& m_flows;
  std::vector<FlowRun>& m_runs;
  const DevicePool& m_pool;
  Host& m_host;
  const Cancel& m_cancel;
  std::atomic<bool> m_has_started_session = false;
  std::mutex m_mutex;  ///< Guards what follows, and the terminal.
  size_t m_next_index = 0;
  size_t m_finished_count = 0;
  size_t m_working_device_count;
};

}  // namespace

void run_flows(const std::vector<Statements>& flows, std::vector<FlowRun>& runs, const DevicePool& pool, Host& host,
               const Cancel& cancel) {
  FlowRunner runner(flows, runs, pool, host, cancel);
  std::list<Thread> workers;
  for (const std::string& device : pool.devices) {
    workers.emplace_back([&] { runner.run_on_device(device); });
  }
}

}  // namespace tapsight
