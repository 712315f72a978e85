#include "flows/player.hpp"

#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "engine/values/read_back.hpp"
#include "flows/causes.hpp"
#include "flows/steps.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_subflow_depth = 30;
constexpr size_t k_max_statements = 500'000;
constexpr size_t k_max_statements_with_subflows = 20'000;
constexpr size_t k_max_played_steps = 100'000;

/// Whether a failed step's text must be masked. It may be a password, unless the step is a check that was not met.
bool may_hold_password(const FlowStep& step, const Error& error) {
  const bool is_unmet = error.code == Code::assertion_failed || error.code == Code::timeout;
  return !is_unmet || step.words.empty() || !is_check_step(step);
}

/// Whether the command checks for the value that the app has left in a field, which shows that the flow expects it.
bool expects_value(const Arguments& command, const std::string& value) {
  if (command.verb->family != Family::check) {
    return false;
  }
  if (command.has("--value")) {
    return has_same_meaning(command.text("--value"), value);
  }
  return command.has("--state") && (value.empty() || value.ends_with(" on") || value.ends_with(" off"));
}

}  // namespace

Result<Statements> SubflowLimits::read(const Path& file, const std::string& location,
                                       const std::function<Result<Statements>()>& read) {
  std::error_code ignored;
  const Path canonical = std::filesystem::weakly_canonical(file, ignored);
  if (m_open_files.size() > k_max_subflow_depth) {
    return fail(Code::bad_input, fmt::format("{}sub-flows are nested more than {} deep", location, k_max_subflow_depth),
                "use repeat for a loop");
  }
  if (std::ranges::count(m_open_files, canonical) > 0) {
    return fail(Code::bad_input, fmt::format("{}{} calls itself", location, display_path(file)),
                "use repeat for a loop");
  }
  if (!m_open_files.empty() && !std::filesystem::is_regular_file(file, ignored)) {
    return fail(Code::bad_input, fmt::format("{}there is no file {}", location, display_path(file)),
                "a sub-flow's path is relative to the flow that names it");
  }
  m_open_files.push_back(canonical);
  Result<Statements> statements = read();
  m_open_files.pop_back();
  return statements;
}

Result<> SubflowLimits::count_statement(const std::string& location) {
  if (++m_statements > (m_open_files.size() > 1 ? k_max_statements_with_subflows : k_max_statements)) {
    return fail(Code::bad_input, fmt::format("{}the flow has more than {} steps", location, m_statements - 1),
                "use repeat for a loop, or split it");
  }
  return {};
}

Result<Reply> Player::run(Arguments command) {
  TRY(resolve(command));
  if (m_step != nullptr) {
    TRY(check_output_place(command, *m_step));
  }
  if (command.verb->has(Trait::sends_input)) {
    TRY(check_values_kept());
  }
  if (command.verb->has(Trait::opens_app)) {
    m_run.last_opening_step = m_run.results.size();
  }
  m_step_showed_screen = m_step_showed_screen || shows_screen(command);
  m_has_changed_settings =
      m_has_changed_settings || (command.verb->has(Trait::persists) && !only_reads_setting(command));
  Result<Reply> reply = m_client.run(command);
  // A target that has changed since it was last shown is refused to protect a reader. A flow has none, so it retries.
  if (!reply && reply.error().code == Code::stale_ref && reply.error().transient) {
    reply = m_client.run(command);
  }
  m_run.sent = std::max(m_run.sent, reply ? reply->sent : reply.error().sent);
  if (!reply) {
    return reply;
  }
  m_run.add_notices(reply->data, m_run.results.size());
  if (reply->typed_secret) {
    m_secrets.add(typed_text(command));
  }
  std::erase_if(m_lost_values, [&](const Notice& lost) { return expects_value(command, lost.value); });
  for (const Notice& notice : notices_in(reply->data)) {
    if (command.is_flow_step && notice.kind == Notice::Kind::field) {
      m_lost_values.push_back(notice);
    }
  }
  const int http_error_status = rounded(number_at(reply->data, "httpStatus"));
  if (command.verb->family == Family::check) {
    m_http_error_status = 0;
  } else if (http_error_status != 0 || reply->sent == Sent::yes) {
    m_http_error_status = http_error_status;
  }
  return reply;
}

Result<> Player::check_values_kept() const {
  if (m_lost_values.empty()) {
    return {};
  }
  return fail(Code::text_mismatch,
              "the app has not kept a value that an earlier step set: " + quote(m_lost_values[0].text),
              "if you expect that, add assert TARGET --value or --state after that step");
}

Result<> Player::check_last_page() const {
  if (m_http_error_status == 0) {
    return {};
  }
  return fail(Code::assertion_failed, fmt::format("the flow ends on an HTTP {} error page", m_http_error_status),
              "if that is the page that you expect, assert its text");
}

void Player::note_variable(const std::string& name, const std::string& value) {
  if (is_secret_name(name)) {
    m_secrets.add(value);
  }
}

Result<> Player::play_step(const Statement& statement) {
  if (m_run.results.size() >= k_max_played_steps) {
    return fail(Code::bad_input, fmt::format("the flow has played {} steps", k_max_played_steps),
                "check that each repeat ends");
  }
  FlowStep step = statement.step;
  m_hooks.progress(fmt::format("{}:{} {}", escape(step.file), step.line, m_secrets.redact(statement.redacted)));
  const Instant start = Clock::now();
  m_step_showed_screen = false;
  m_step = &statement.step;
  const Result<Reply> reply = cancel().raised() ? fail(Code::cancelled, "cancelled") : statement.act(*this);
  m_step = nullptr;
  if (reply ? reply->typed_secret : may_hold_password(step, reply.error())) {
    step.source = statement.redacted;
  }
  StepResult result{std::move(step), reply ? reply->text : "", std::chrono::ceil<Millis>(Clock::now() - start),
                    m_hooks.screenshot()};
  if (!reply) {
    result.error = reply.error();
    if (is_screen_failure(reply.error().code) && !statement.optional) {
      result.error->message = with_causes(reply.error().message, m_run, m_client);
    }
    result.last_screen =
        m_client.run({.command = "ui", .options = {{"--no-wait", {}}}, .is_internal = true}).value_or(Reply()).text;
  }
  m_run.results.push_back(std::move(result));
  if (!reply) {
    return Failure(reply.error());
  }
  return m_step_showed_screen ? m_review.after_step(statement.redacted) : Result<>();
}

bool Player::tolerate(const Result<>& outcome, size_t first_result) {
  if (outcome || !is_nonfatal(outcome.error().code)) {
    return false;
  }
  for (StepResult& result : std::span(m_run.results).subspan(first_result)) {
    result.is_tolerated = true;
  }
  return true;
}

Result<> Player::play(const Statements& statements) {
  for (const Statement& statement : statements) {  // Done first, since a report also prints skipped steps.
    for (const std::string& secret : statement.step.secrets) {
      m_secrets.add(secret);
    }
  }
  for (auto statement = statements.begin(); statement != statements.end(); ++statement) {
    const size_t first_result = m_run.results.size();
    const size_t skipped_before = m_run.skipped.size();
    Result<> outcome = statement->block ? statement->block(*this) : play_step(*statement);
    if (outcome || (statement->optional && tolerate(outcome, first_result))) {
      m_run.skipped.resize(skipped_before);
      continue;
    }
    for (++statement; statement != statements.end(); ++statement) {
      m_run.skipped.push_back({statement->step.line, statement->redacted, {}, statement->step.file});
    }
    return outcome;
  }
  return {};
}

Result<> Player::retry(int retries, const std::function<Result<>()>& attempt) {
  for (const size_t skipped_before = m_run.skipped.size();; --retries) {
    const size_t first_result = m_run.results.size();
    if (Result<> outcome = attempt(); retries <= 0 || !tolerate(outcome, first_result)) {
      return outcome;
    }
    m_run.skipped.resize(skipped_before);
  }
}

Result<bool> Player::evaluate_condition(const FlowStep& step, const std::function<Result<bool>()>& condition) {
  bool holds = false;
  TRY(play_step({.step = step, .redacted = step.source, .act = [&](Player& /*player*/) -> Result<Reply> {
                   holds = TRY(condition());
                   return Reply{holds ? "yes" : "no"};
                 }}));
  m_run.results.back().is_condition = true;
  return holds;
}

}  // namespace tapsight
