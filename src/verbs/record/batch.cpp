#include "base/text.hpp"
#include "engine/memory/notice.hpp"
#include "flows/steps.hpp"
#include "verbs/spec/masking.hpp"

namespace tapsight {
namespace {

Result<std::vector<FlowStep>> read_batch(const Arguments& arguments) {
  const std::vector<std::string>& lines = arguments.words;
  const std::array given_sources = {!lines.empty(), arguments.has("--file"), arguments.has("--stdin")};
  if (std::ranges::count(given_sources, true) != 1) {
    return arguments.misuse("give the steps in one way: each as a quoted word, or by --file or --stdin");
  }
  if (std::ranges::any_of(lines, [](const std::string& line) { return line.find('\n') != std::string::npos; })) {
    return fail(Code::usage, "a step is one line",
                R"(write a line break as \n in double quotes; for a script, use --stdin)");
  }
  const std::string file = arguments.has("--file") ? arguments.text("--file") : "-";
  const std::string text = lines.empty() ? TRY(read_text_file(file, k_max_flow_bytes)) : join(lines, "\n");
  const std::string location = lines.empty() ? "line " : "step ";
  std::vector<FlowStep> steps = TRY(parse_flow(text, TRY(read_variables(arguments)), location));
  for (FlowStep& step : steps) {
    if (arguments.platform == "ios" && step.words[0].starts_with("key")) {
      step.words.insert(step.words.begin(), "ios");
    }
    TRY(check_step(step, false, location));
  }
  return steps.empty() ? arguments.misuse("there are no steps") : Result<std::vector<FlowStep>>(steps);
}

class Batch {
 public:
  Batch(const Arguments& arguments, Host& host, std::string device)
      : m_arguments(arguments), m_host(host), m_device(std::move(device)) {}

  /// Runs step `number` of `count`, and returns whether the next one may follow.
  bool run_step(const FlowStep& step, size_t number, size_t count) {
    const Result<Reply> reply = run_command(step);
    m_steps.push_back({{"line", step.line}, {"ok", reply.has_value()}});
    // `find` is a question, and no later step depends on its answer. The batch still fails in the end.
    const bool is_empty_search = !reply && step.words[0] == "find" && reply.error().code == Code::not_found;
    if (reply) {
      m_steps.back()["data"] = reply->data;
      // Report a toggled checkbox now: if a later step submits the form, the final difference will not show it.
      if (const std::string toggled = text_at(reply->data, "toggled"); !toggled.empty() && number < count) {
        append_reply({"set " + quote(cut(toggled, 80))});
      }
      append_reply(*reply);
      return true;
    }
    m_sent = std::max(m_sent, reply.error().sent);
    m_steps.back().update({{"code", code_name(reply.error().code)}, {"error", reply.error().message}});
    append_line(m_error_lines,
                fmt::format("step {} of {} ({}): {}", number, count, escape(step.words[0]), reply.error().message));
    m_first_error = m_first_error.value_or(reply.error());
    return is_empty_search;
  }

  Result<Reply> finish(size_t count) {
    const bool wants_diff = (m_needs_diff || m_sent != Sent::no) && !m_arguments.has("--quiet");
    const Result<Reply> diff = wants_diff ? m_host.run_parsed({"diff", {}, {{"--device", {m_device}}}}) : Reply();
    if (diff && (m_needs_diff || flag_at(diff->data, "changed") || !notices_in(diff->data).empty())) {
      append_reply(*diff);
    }
    const auto done =
        std::count_if(m_steps.begin(), m_steps.end(), [](const Json& step) { return flag_at(step, "ok"); });
    Json data = {{"stepsExecuted", done},
                 {"steps", m_steps},
                 {"outline", m_text},
                 {"changed", m_changed},
                 {"settled", diff && diff->data.value("settled", true)}};
    const std::string answers = m_text.empty() ? "" : "\n" + m_text;
    if (!m_first_error && diff) {
      return Reply{fmt::format("ran {} step{}{}", count, count == 1 ? "" : "s", answers), std::move(data)};
    }
    Error error = m_first_error ? *m_first_error : diff.error();
    error.message =
        m_first_error ? m_error_lines + describe_progress(count) : "all steps ran, and then: " + error.message;
    error.message += answers;
    error.sent = m_sent;
    error.data = json_line(data);
    return Failure(error);
  }

 private:
  std::string describe_progress(size_t count) const {
    const size_t done = m_steps.size() - 1;
    if (m_steps.size() == count) {
      return count == 1 ? "" : "\nthe other steps ran";
    }
    if (done == 0) {
      return "\nno later step ran";
    }
    return done == 1 ? "\nstep 1 ran, and no later one" : fmt::format("\nsteps 1-{} ran, and no later one", done);
  }

  /// Adds the reply's text to the batch's, without repeating the warning that the screen has not settled.
  void append_reply(const Reply& reply) {
    const std::string warning = text_at(reply.data, "unsettled");
    for (const std::string_view line : reply.text.empty() ? std::vector<std::string>() : split(reply.text, '\n')) {
      if (line != warning || m_text.find(line) == std::string::npos) {
        m_text += fmt::format("{}{}", m_text.empty() ? "" : "\n", line);
      }
    }
  }

  Result<Reply> run_command(const FlowStep& step) {
    if (const std::optional<Millis> time = sleep_duration(step)) {
      TRY(m_host.sleep(*time));
      m_needs_diff = true;
      return Reply();
    }
    std::vector<std::string> words = {"--device", m_device};
    words.insert(words.end(), step.words.begin(), step.words.end());
    Arguments arguments = TRY(m_host.parse(words));
    const Verb& verb = *arguments.verb;
    const auto has_option = [&](std::string_view option) { return option_named(verb.options, option) != nullptr; };
    if (has_option("--wait-timeout") && m_arguments.has("--wait-timeout")) {
      arguments.options.try_emplace("--wait-timeout", m_arguments.texts("--wait-timeout"));
    }
    const bool quiet = has_option("--quiet") && !m_arguments.has("--verbose");
    if (quiet) {
      arguments.options.try_emplace("--quiet");
    }
    Reply reply = TRY(m_host.run_parsed(arguments));
    m_needs_diff = m_needs_diff || (quiet && !only_reads_setting(arguments));
    m_changed = m_changed || flag_at(reply.data, "changed");
    m_sent = std::max(m_sent, reply.sent);
    if (std::ranges::count(notices_in(reply.data), Notice::Kind::field, &Notice::kind) > 0) {
      append_reply(reply);
      return fail(Code::text_mismatch, "it was done, but the app has not kept a value that was entered",
                  "do not repeat the step; see what the app holds: tapsight ui", Sent::yes);
    }
    return reply;
  }

  const Arguments& m_arguments;
  Host& m_host;
  std::string m_device;
  Json m_steps = Json::array();
  std::string m_text;
  std::string m_error_lines;
  std::optional<Error> m_first_error;
  Sent m_sent = Sent::no;
  bool m_needs_diff = false;
  bool m_changed = false;
};

Result<Reply> run_batch(Arguments& arguments, Host& host) {
  const std::vector<FlowStep> steps = TRY(read_batch(arguments));
  Batch batch(arguments, host, TRY(host.chosen_device(arguments)));
  for (size_t i = 0; i < steps.size(); ++i) {
    if (!batch.run_step(steps[i], i + 1, steps.size()) && !arguments.has("--continue-on-error")) {
      break;
    }
  }
  Secrets secrets;
  for (const FlowStep& step : steps) {
    std::ranges::for_each(step.secrets, [&](const std::string& secret) { secrets.add(secret); });
  }
  return masked(batch.finish(steps.size()), secrets);
}

const RegisterVerb batch_verb([] {
  return Verb{.name = "batch",
              .family = Family::record,
              .help_order = 1,
              .words = {{"STEP..."}},
              .summary = "Run several commands in one call, and print one difference",
              .details =
                  "All steps are checked first. Each waits for the screen to be idle, and the first that fails ends "
                  "the batch.\nAfter a find with no match, the other steps run before it fails.",
              .examples = {R"(batch 'fill Email a@example.com' 'tap "Sign in"' 'assert Welcome')"},
              .options = {{"--file", "FILE", "Take the steps from a flow file"},
                          {"--stdin", "", "Take them from standard input, one per line"},
                          variable_option(),
                          {"--continue-on-error", "", "Run the later steps too"},
                          time_option("--wait-timeout", "Wait this long for each target to be ready ({})"),
                          {"--verbose", "", "Print each step's own answer"},
                          {"--quiet", "", "Do not print what changed"}},
              .traits = {Trait::runs_steps, Trait::own_mcp_tool},
              .run_in_client = run_batch};
});

}  // namespace
}  // namespace tapsight
