#include "commands/flows/history.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "commands/flows/flow_text.hpp"
#include "commands/table.hpp"
#include "engine/session.hpp"
#include "screen/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_kept_steps = 1000;
constexpr size_t k_longest_kept_step = 20000;

/// A short secret has no hash, which would give it away.
std::string secret_variable(Memory& memory, const std::string& secret) {
  auto& variables = memory.history.variables;
  const uint64_t key = memory.secrets.redact(secret) == secret ? variables.size() : memory.secrets.digest(secret);
  const std::string name = variables.empty() ? "PASSWORD" : fmt::format("PASSWORD_{}", variables.size() + 1);
  return fmt::format("${{{}}}", variables.try_emplace(key, name).first->second);
}

/// Puts its variable in the place of each secret, and has `write` spell the rest.
std::string with_variables(Memory& memory, std::string_view text, std::string (*write)(std::string_view)) {
  std::string out;
  size_t done = 0;
  for (const Secrets::Span& span : memory.secrets.find(text)) {
    out += span.begin > done ? write(text.substr(done, span.begin - done)) : "";
    out += secret_variable(memory, std::string(text.substr(span.begin, span.end - span.begin)));
    done = span.end;
  }
  return out + (done == text.size() && !out.empty() ? "" : write(text.substr(done)));
}

class StepWriter {
 public:
  explicit StepWriter(Session& session) : m_memory(session.memory()), m_facts(session.facts()) {}

  std::string text(const std::string& word, bool typed) {
    static const RE2 login(R"((\w+://[^/@:]*:)([^/@]+)(@.*))");
    if (std::array<std::string, 3> part; RE2::FullMatch(word, login, part.data(), &part[1], &part[2])) {
      return flow_word(part[0]) + secret_variable(m_memory, part[1]) + flow_word(part[2]);
    }
    return typed && m_facts.typed_secret && !word.empty() ? secret_variable(m_memory, word)
                                                          : with_variables(m_memory, word, flow_word);
  }

  std::string target(const std::string& word) {
    const auto found = m_facts.targets.find(word);
    if (found == m_facts.targets.end()) {
      caveat = parse_point(word) ? "by its place, which holds only on a screen of this size" : caveat;
      return text(word, false);
    }
    const StepFacts::Meaning& meaning = found->second;
    if (meaning.durable.empty()) {
      caveat = meaning.point.empty() ? "left out, since its target has no name of its own"
                                     : "by its place, since its target has no name of its own";
    }
    return flow_word(!meaning.durable.empty() ? meaning.durable : !meaning.point.empty() ? meaning.point : word);
  }

  std::string caveat;

 private:
  Memory& m_memory;
  const StepFacts& m_facts;
};

Result<Work> plan_history(Arguments& arguments) {
  return [all = arguments.has("--all")](Session& session) -> Result<Reply> {
    const std::deque<PastStep>& steps = session.memory().history.steps;
    const auto opening = std::find_if(steps.rbegin(), steps.rend(), [](const PastStep& step) { return step.opens; });
    if (steps.empty()) {
      return fail(Code::not_found, "nothing has been done on this device yet",
                  "tapsight open URL|APP, act, and check the result with assert");
    }
    Reply reply{flow_heading(), {{"steps", Json::array()}}};
    reply.text += opening == steps.rend() ? "\n# It starts on whatever screen is there. Put an open first." : "";
    for (auto step = all || opening == steps.rend() ? steps.begin() : opening.base() - 1; step != steps.end(); ++step) {
      // A secret may have been typed elsewhere before it was known to be one.
      const std::string line =
          with_variables(session.memory(), step->line, [](std::string_view text) { return std::string(text); });
      const bool left_out = step->caveat.starts_with("left out");
      reply.text +=
          fmt::format("\n{}{}{}", left_out ? "# " : "", line, step->caveat.empty() ? "" : "  # " + step->caveat);
      if (!left_out) {
        reply.data["steps"].push_back(line);
      }
    }
    reply.data["flow"] = reply.text;
    return reply;
  };
}

Result<Reply> run_history(Arguments& arguments, Host& host) {
  if (!arguments.has("--save")) {
    TRY(arguments.refuse({"--force"}, "without --save"));
    return host.on_device(arguments);
  }
  const Path path = arguments.text("--save");
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored) && !arguments.has("--force")) {
    return fail(Code::usage, file_label(path) + " exists", "choose another name, or add --force");
  }
  Reply reply = TRY(host.on_device(arguments));
  const std::string flow = text_at(reply.data, "flow");
  TRY(write_file(path, flow + "\n"));
  reply.data["path"] = path;
  reply.text = fmt::format(
      "saved {} steps; repeat them with: tapsight run {}{}{}", reply.data["steps"].size(), shell_word(path.string()),
      flow.find("${PASSWORD") == std::string::npos ? ""
                                                   : "\nits ${PASSWORD} variables come from the environment or --var",
      flow.find("  # left out") != std::string::npos
          ? "\nsome steps were left out, so it is not yet whole: see its comments"
      : flow.find("  # by its place") != std::string::npos
          ? "\nsome steps go by a place on the screen: see its comments"
          : "");
  return reply;
}

}  // namespace

void remember_step(Session& session, Arguments arguments, bool succeeded) {
  for (const char* passing : {"--device", "--platform", "--json", "--quiet", "--stdin", "--file", "--headed"}) {
    arguments.options.erase(passing);
  }
  if (arguments.has("--or-pause")) {
    arguments = {"sleep", arguments.words};
  }
  StepWriter writer(session);
  const std::string& command = arguments.command;
  const bool ends_in_text = command == "type" || command == "fill" || command == "paste" || command == "select";
  std::string words;
  bool dashed = false;
  for (const std::string& word : arguments.words) {
    const bool typed = ends_in_text && &word == &arguments.words.back();
    const std::string written = !typed      ? writer.target(word)
                                : succeeded ? writer.text(word, true)
                                            : std::string(k_ellipsis);
    dashed = dashed || written.starts_with('-') || written.starts_with("\"-");
    words += " " + written;
  }
  std::string options;
  for (const auto& [name, values] : arguments.options) {
    options += values.empty() ? " " + name : "";
    for (const std::string& value : values) {
      options += fmt::format(
          " {} {}", name,
          name == "--in" || name == "--until" || name == "--on" ? writer.target(value) : writer.text(value, false));
    }
  }
  PastStep step{command + (dashed ? options + " --" + words : words + options),
                succeeded ? writer.caveat : "left out, since it failed after it had sent input",
                succeeded && (command == "open" ||
                              (command == "app" && (arguments.verb() == "launch" || arguments.verb() == "restart")))};
  if (step.line.size() > k_longest_kept_step) {
    step = {command, "left out, since it is too long"};
  }
  std::deque<PastStep>& steps = session.memory().history.steps;
  steps.push_back(std::move(step));
  if (steps.size() > k_kept_steps) {
    steps.pop_front();
  }
}

std::vector<Command> history_commands() {
  return {{.name = "history",
           .summary = "Print or save what was just done, as a flow for run",
           .details = "It has the actions, waits and asserts since the last open or app launch. Refs become labels, "
                      "and passwords\nbecome variables.",
           .options = {{"--save", "FILE", "Write it there"},
                       {"--force", "", "Replace a file that exists"},
                       {"--all", "", "From before the last open too"}},
           .plan = plan_history,
           .local = run_history,
           .bystander = true}};
}

}  // namespace tapsight
