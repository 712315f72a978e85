#pragma once

#include "engine/memory/secrets.hpp"
#include "flows/review.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

class Player;

/// A line of a flow in either format: one step, or a block that plays other statements.
struct Statement {
  FlowStep step;
  std::string guarded;    ///< Its source with any text that it types masked.
  bool optional = false;  ///< The flow goes on if it fails because of what is on screen.
  std::function<Result<Reply>(Player&)> act;
  std::function<Result<>(Player&)> block;
};
using Statements = std::vector<Statement>;

/// Refuses a sub-flow that calls itself, and sub-flows that multiply past any real flow's size.
class SubflowLimits {
 public:
  /// Reads the file with `read`. Its errors begin with `place`, which is the line that names the file.
  Result<Statements> read(const Path& file, const std::string& place, const std::function<Result<Statements>()>& read);

  Result<> count_statement(const std::string& place);

 private:
  std::vector<Path> m_open;
  size_t m_statements = 0;
};

/// Plays one flow on one device, and records each step in its `FlowRun`.
class Player : public Interface {
 public:
  using Call = std::function<Result<Reply>(std::vector<std::string>)>;

  /// `picture` gives a JPEG of the screen, or nothing if no report needs one.
  struct Hooks {
    Call call;
    std::function<std::string()> picture;
    std::function<void(const std::string&)> progress;
  };

  Player(FlowRun& run, Hooks hooks, Review& review, const Cancel& cancel)
      : m_run(run), m_hooks(std::move(hooks)), m_review(review), m_cancel(cancel) {}

  Result<> play(const Statements& statements);

  /// Plays them again after a failure because of what is on screen, up to `retries` times.
  Result<> retry(int retries, const std::function<Result<>()>& attempt);

  /// Records the answer to a block's condition as a step.
  Result<bool> decide(const FlowStep& step, const std::function<Result<bool>()>& question);

  /// Runs one of our commands as part of the current step.
  Result<Reply> call(std::vector<std::string> words);

  /// `android`, `ios` or `web`.
  Result<std::string> platform();

  /// Whether the flow has set or ended a condition or a mock.
  bool has_set_something() const { return m_has_set_something; }

  /// Fails if the last action led to a server's error page, and no check has accepted that page.
  Result<> check_last_page() const;

  /// What the flow has typed as passwords, and the values of its variables that are named as secrets are.
  Secrets& secrets() { return m_secrets; }
  void note_variable(const std::string& name, const std::string& value);

  const std::string& device() const { return m_run.device; }
  const Cancel& cancel() const { return m_cancel; }

 private:
  Result<> perform(const Statement& statement);

  /// True if the outcome is a failure that a flow may go on after. The steps from `first` are then marked.
  bool forgive(const Result<>& outcome, size_t first);

  FlowRun& m_run;
  Hooks m_hooks;
  Review& m_review;
  const Cancel& m_cancel;
  std::string m_platform;
  std::vector<std::string> m_last_shown;  ///< The current step's last command that answered with the screen.
  bool m_has_set_something = false;
  int m_server_error = 0;
  Secrets m_secrets;
};

}  // namespace tapsight
