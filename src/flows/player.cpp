#include "flows/player.hpp"

#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "flows/steps.hpp"
#include "platforms/registry.hpp"

namespace tapsight {
namespace {

constexpr size_t k_deepest_subflow = 30;
constexpr size_t k_most_statements = 500'000;
constexpr size_t k_most_played_steps = 100'000;

}  // namespace

Result<Statements> SubflowLimits::read(const Path& file, const std::string& place,
                                       const std::function<Result<Statements>()>& read) {
  std::error_code ignored;
  const Path whole = std::filesystem::weakly_canonical(file, ignored);
  if (std::ranges::count(m_open, whole) > 0 || m_open.size() > k_deepest_subflow) {
    return fail(Code::bad_input,
                m_open.size() > k_deepest_subflow
                    ? fmt::format("{}sub-flows are nested more than {} deep", place, k_deepest_subflow)
                    : fmt::format("{}{} calls itself", place, file_label(file)),
                "use repeat for a loop");
  }
  if (!m_open.empty() && !std::filesystem::is_regular_file(file, ignored)) {
    return fail(Code::bad_input, fmt::format("{}there is no file {}", place, file_label(file)),
                "a sub-flow's path is from the folder of the flow that names it");
  }
  m_open.push_back(whole);
  Result<Statements> statements = read();
  m_open.pop_back();
  return statements;
}

Result<> SubflowLimits::count_statement(const std::string& place) {
  if (++m_statements > (m_open.size() > 1 ? k_most_statements / 25 : k_most_statements)) {
    return fail(Code::bad_input, fmt::format("{}the flow has more than {} steps", place, m_statements - 1),
                "use repeat for a loop, or split it");
  }
  return {};
}

Result<Reply> Player::call(std::vector<std::string> words) {
  const FlowStep step{.words = words};
  m_last_shown = shows_a_screen(step) ? words : m_last_shown;
  Result<Reply> reply = m_hooks.call(words);
  // Nobody reads along with a flow, so a row that has changed since the last step has misled nobody.
  if (!reply && reply.error().code == Code::stale_ref && reply.error().passing) {
    reply = m_hooks.call(std::move(words));
  }
  if (reply && flag_at(reply->data, "secret")) {
    m_secrets.add(typed_text(step));
  }
  m_run.sent = std::max(m_run.sent, !reply ? reply.error().sent
                                    : reply->data.contains("changed") && !reply->data.contains("found") ? Sent::yes
                                                                                                        : Sent::no);
  if (reply && (only_checks(step) || reply->data.contains("changed"))) {
    m_server_error = only_checks(step) ? 0 : rounded(number_at(reply->data, "httpStatus"));
  }
  m_has_set_something = m_has_set_something || sets_something_lasting(step);
  return reply;
}

Result<> Player::check_last_page() const {
  if (m_server_error == 0) {
    return {};
  }
  return fail(Code::assertion_failed, fmt::format("the flow ends on an HTTP {} error page", m_server_error),
              "if that is the page that you expect, assert its text");
}

void Player::note_variable(const std::string& name, const std::string& value) {
  if (is_secret_name(name)) {
    m_secrets.add(value);
  }
}

Result<std::string> Player::platform() {
  if (m_platform.empty()) {
    m_platform = is_built_in(device()) ? "web" : text_at(TRY(m_hooks.call({"keyboard-state"})).data, "platform");
  }
  return m_platform;
}

Result<> Player::perform(const Statement& statement) {
  if (m_run.results.size() >= k_most_played_steps) {
    return fail(Code::bad_input, fmt::format("the flow has played {} steps", k_most_played_steps),
                "see that each repeat ends");
  }
  FlowStep step = statement.step;
  m_hooks.progress(fmt::format("{}:{} {}", escape(step.file), step.line, m_secrets.redact(statement.guarded)));
  const Instant start = Clock::now();
  m_last_shown.clear();
  const Result<Reply> reply = m_cancel.raised() ? fail(Code::cancelled, "cancelled") : statement.act(*this);
  const bool no_password =
      reply
          ? !flag_at(reply->data, "secret")
          : (reply.error().code == Code::assertion_failed || reply.error().code == Code::timeout) && only_checks(step);
  step.source = no_password ? step.source : statement.guarded;
  step.words = m_last_shown;
  StepResult result{std::move(step), reply ? reply->text : "", std::chrono::ceil<Millis>(Clock::now() - start),
                    m_hooks.picture()};
  if (!reply) {
    result.fault = reply.error();
    result.last_screen = m_hooks.call({"ui", "--no-wait"}).value_or(Reply()).text;
  }
  m_run.results.push_back(std::move(result));
  return !reply ? Failure(reply.error()) : m_last_shown.empty() ? Result<>() : m_review.after_step(statement.guarded);
}

bool Player::forgive(const Result<>& outcome, size_t first) {
  if (outcome || exit_status(outcome.error().code) != 1 || outcome.error().code == Code::app_crashed) {
    return false;
  }
  for (StepResult& result : std::span(m_run.results).subspan(first)) {
    result.forgiven = true;
  }
  return true;
}

Result<> Player::play(const Statements& statements) {
  for (const Statement& statement : statements) {  // Also those that will not be reached.
    for (const std::string& secret : statement.step.secrets) {
      m_secrets.add(secret);
    }
  }
  for (auto statement = statements.begin(); statement != statements.end(); ++statement) {
    const size_t first = m_run.results.size();
    const size_t unreached = m_run.unreached.size();
    Result<> outcome = statement->block ? statement->block(*this) : perform(*statement);
    if (outcome || (statement->optional && forgive(outcome, first))) {
      m_run.unreached.resize(unreached);
      continue;
    }
    for (++statement; statement != statements.end(); ++statement) {
      m_run.unreached.push_back({statement->step.line, statement->guarded, {}, statement->step.file});
    }
    return outcome;
  }
  return {};
}

Result<> Player::retry(int retries, const std::function<Result<>()>& attempt) {
  for (const size_t unreached = m_run.unreached.size();; --retries) {
    const size_t first = m_run.results.size();
    if (Result<> outcome = attempt(); retries <= 0 || !forgive(outcome, first)) {
      return outcome;
    }
    m_run.unreached.resize(unreached);
  }
}

Result<bool> Player::decide(const FlowStep& step, const std::function<Result<bool>()>& question) {
  bool holds = false;
  TRY(perform({.step = step, .guarded = step.source, .act = [&](Player& /*self*/) -> Result<Reply> {
                 holds = TRY(question());
                 return Reply{holds ? "yes" : "no"};
               }}));
  return holds;
}

}  // namespace tapsight
