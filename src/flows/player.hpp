#pragma once

#include "engine/memory/notice.hpp"
#include "engine/memory/secrets.hpp"
#include "flows/review.hpp"

namespace tapsight {

class Player;

/// A line of a flow in either format: one step, or a block that plays other statements.
struct Statement {
  FlowStep step;
  std::string redacted;   ///< The step's source, with any text that it types masked.
  bool optional = false;  ///< The flow continues after a recoverable failure of this statement.
  std::function<Result<Reply>(Player&)> act;
  std::function<Result<>(Player&)> block;
};
using Statements = std::vector<Statement>;

/// Refuses a sub-flow that includes itself, and sub-flows that expand to an unreasonable number of steps.
class SubflowLimits {
 public:
  /// Reads the file with `read`. Errors begin with `location`, which is the line that includes the file.
  Result<Statements> read(const Path& file, const std::string& location,
                          const std::function<Result<Statements>()>& read);

  Result<> count_statement(const std::string& location);

 private:
  std::vector<Path> m_open_files;
  size_t m_statements = 0;
};

/// Plays one flow on one device, and records each step in its `FlowRun`.
class Player : public Interface {
 public:
  struct Hooks {
    std::function<Result<std::string>()> platform;
    std::function<std::string()> screenshot;  ///< Returns a JPEG, or nothing if no report needs one.
    std::function<void(const std::string&)> progress;
  };

  Player(FlowRun& run, const DeviceClient& client, Review& review, Hooks hooks)
      : m_run(run), m_client(client), m_review(review), m_hooks(std::move(hooks)) {}

  Result<> play(const Statements& statements);

  /// Repeats `attempt` after a recoverable failure, up to `retries` times.
  Result<> retry(int retries, const std::function<Result<>()>& attempt);

  /// Evaluates a block's condition, and records the result as a step.
  Result<bool> evaluate_condition(const FlowStep& step, const std::function<Result<bool>()>& condition);

  /// Runs a command as part of the current step.
  Result<Reply> run(Arguments command);

  /// `android`, `ios` or `web`.
  Result<std::string> platform() const { return m_hooks.platform(); }

  /// Whether the flow has set or cleared a condition or a mock.
  bool has_changed_settings() const { return m_has_changed_settings; }

  /// Fails if the last action led to a server's error page, and no check has accepted that page.
  Result<> check_last_page() const;

  /// Fails if the app has not kept a value that a step set, and no step has checked a value or a state since.
  Result<> check_values_kept() const;

  /// The passwords that the flow has typed, and the values of its variables with names such as PASSWORD or TOKEN.
  const Secrets& secrets() const { return m_secrets; }
  void note_variable(const std::string& name, const std::string& value);

  const std::string& device() const { return m_run.device; }
  const DeviceClient& client() const { return m_client; }
  const Cancel& cancel() const { return m_client.cancel(); }

 private:
  Result<> play_step(const Statement& statement);

  /// If the outcome is a recoverable failure, marks the results from `first_result` on as tolerated and returns true.
  bool tolerate(const Result<>& outcome, size_t first_result);

  FlowRun& m_run;
  const DeviceClient& m_client;
  Review& m_review;
  Hooks m_hooks;
  const FlowStep* m_step = nullptr;  ///< The step that is being played.
  bool m_step_showed_screen = false;
  bool m_has_changed_settings = false;
  int m_http_error_status = 0;
  std::vector<Notice> m_lost_values;  ///< Values that the app has not kept, until the flow checks each.
  Secrets m_secrets;
};

}  // namespace tapsight
