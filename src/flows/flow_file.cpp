#include "flows/flow_file.hpp"

#include "base/text.hpp"
#include "flows/steps.hpp"

namespace tapsight {
namespace {

constexpr int k_max_block_depth = 30;
constexpr int k_max_repeats = 10'000;

FlowStep without_first_word(FlowStep step) {
  step.words.erase(step.words.begin());
  return step;
}

Result<Reply> play_command(Player& player, const FlowStep& step) {
  if (const std::optional<Millis> duration = sleep_duration(step)) {
    return player.cancel().sleep(*duration).map([] { return Reply(); });
  }
  Arguments command = TRY(player.client().parse(step.words));
  command.is_flow_step = true;
  command.avoids_dialogs = step.avoids_dialogs;
  return player.run(std::move(command));
}

/// Runs a check, and returns whether it passed. A crash or a device error is returned as an error.
Result<bool> check_passes(Player& player, const FlowStep& check) {
  const Result<Reply> reply = play_command(player, check);
  if (!reply && !is_nonfatal(reply.error().code)) {
    return Failure(reply.error());
  }
  return reply.has_value();
}

class FlowFile {
 public:
  FlowFile(Path file, Variables variables, SubflowLimits& limits)
      : m_file(std::move(file)), m_variables(std::move(variables)), m_limits(limits) {}

  Result<Statements> read(const std::string& included_at) {
    return m_limits.read(m_file, included_at, [&]() -> Result<Statements> {
      m_steps =
          TRY(parse_flow(TRY(read_text_file(m_file, k_max_flow_bytes)), m_variables, escape(m_file.string()) + ":"));
      Statements statements = TRY(read_block(0));
      if (m_next < m_steps.size()) {
        return syntax_error(m_steps[m_next], m_steps[m_next].words[0] + " belongs to no if, repeat or retry");
      }
      if (statements.empty()) {
        return fail(Code::bad_input, display_path(m_file) + " has no steps", "write one command on each line");
      }
      return statements;
    });
  }

 private:
  std::string location(const FlowStep& step) const {
    return fmt::format("{}:{}: ", escape(m_file.string()), step.line);
  }

  Failure syntax_error(const FlowStep& step, const std::string& cause) const {
    return fail(Code::bad_input, location(step) + cause + "; no step was run", "tapsight run --help");
  }

  bool is_next(std::string_view word) const {
    return m_next < m_steps.size() && m_steps[m_next].words.size() == 1 && m_steps[m_next].words[0] == word;
  }

  Result<Statements> read_block(int depth) {
    Statements statements;
    while (m_next < m_steps.size() && !is_next("end") && !is_next("else")) {
      FlowStep step = m_steps[m_next++];
      step.file = m_file;
      TRY(m_limits.count_statement(location(step)));
      if (depth > k_max_block_depth) {
        return syntax_error(step, fmt::format("blocks are nested more than {} deep", k_max_block_depth));
      }
      const bool optional = step.words[0] == "optional" && step.words.size() > 1;
      // An optional step is never recorded, and is usually there to close a dialog.
      step.avoids_dialogs = step.avoids_dialogs && !optional;
      statements.push_back(TRY(read_statement(optional ? without_first_word(step) : step, depth)));
      statements.back().optional = optional;
    }
    return statements;
  }

  Result<> read_end(const FlowStep& opening) {
    if (!is_next("end")) {
      return syntax_error(opening, opening.words[0] + " has no end");
    }
    ++m_next;
    return {};
  }

  Result<Statement> read_command(const FlowStep& step) const {
    if (const Result<> checked = check_step(step, true, escape(m_file.string()) + ":"); !checked) {
      return fail(Code::bad_input, checked.error().message, checked.error().hint);
    }
    return Statement{.step = step, .redacted = redacted_source(step), .act = [step](Player& player) {
                       return play_command(player, step);
                     }};
  }

  Result<Statement> read_include(const FlowStep& step) {
    Variables variables = m_variables;
    for (const std::string& pair : std::span(step.words).subspan(2)) {
      if (pair.find('=') == std::string::npos) {
        return syntax_error(step, "include takes a FILE, and then NAME=VALUE pairs");
      }
      variables[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
    }
    Statements body = TRY(
        FlowFile((m_file.parent_path() / step.words[1]).lexically_normal(), variables, m_limits).read(location(step)));
    return Statement{.step = step,
                     .redacted = "include " + flow_word(step.words[1]),
                     .block = [body = std::move(body)](Player& player) { return player.play(body); }};
  }

  Result<Statement> read_if(FlowStep step, int depth) {
    const bool is_negated = step.words[1] == "not" && step.words.size() > 2;
    const FlowStep condition = is_negated ? without_first_word(without_first_word(step)) : without_first_word(step);
    const bool tests_platform = condition.words[0] == "platform";
    const bool is_valid_platform_test = tests_platform && condition.words.size() == 2 &&
                                        std::set<std::string>{"android", "ios", "web"}.contains(condition.words[1]);
    if (!is_valid_platform_test && !is_check_step(condition)) {
      return syntax_error(step, "if takes an assert, a wait, a check, or platform android, ios or web");
    }
    if (!tests_platform) {
      step.source = TRY(read_command(condition)).redacted;
    }
    const Statements then_block = TRY(read_block(depth + 1));
    Statements else_block;
    if (is_next("else")) {
      ++m_next;
      else_block = TRY(read_block(depth + 1));
    }
    TRY(read_end(step));
    return Statement{.step = step, .redacted = step.source, .block = [=](Player& player) -> Result<> {
                       const bool holds = TRY(player.evaluate_condition(step, [&]() -> Result<bool> {
                         if (tests_platform) {
                           return (TRY(player.platform()) == condition.words[1]) != is_negated;
                         }
                         return TRY(check_passes(player, condition)) != is_negated;
                       }));
                       return player.play(holds ? then_block : else_block);
                     }};
  }

  Result<Statement> read_loop(const FlowStep& step, int depth) {
    const double count = step.words.size() == 2 ? parse_number(step.words[1]).value_or(-1) : -1;
    if (count < 0 || count > k_max_repeats || count != std::floor(count)) {
      return syntax_error(step, fmt::format("{} takes a count of up to {}", step.words[0], k_max_repeats));
    }
    const Statements body = TRY(read_block(depth + 1));
    TRY(read_end(step));
    return Statement{
        .step = step,
        .redacted = step.source,
        .block = [body, times = rounded(count), is_retry = step.words[0] == "retry"](Player& player) -> Result<> {
          if (is_retry) {
            return player.retry(times, [&] { return player.play(body); });
          }
          for (int i = 0; i < times; ++i) {
            TRY(player.play(body));
          }
          return {};
        }};
  }

  Result<Statement> read_statement(const FlowStep& step, int depth) {
    const std::string& word = step.words[0];
    if ((word == "include" || word == "if" || word == "optional") && step.words.size() == 1) {
      return syntax_error(step, word + " needs something after it");
    }
    if (word == "include") {
      return read_include(step);
    }
    if (word == "if") {
      return read_if(step, depth);
    }
    return word == "repeat" || word == "retry" ? read_loop(step, depth) : read_command(step);
  }

  Path m_file;
  Variables m_variables;
  SubflowLimits& m_limits;
  std::vector<FlowStep> m_steps;
  size_t m_next = 0;  ///< The index of the first unread step.
};

}  // namespace

Result<Statements> read_flow_file(const Path& file, const Variables& variables) {
  SubflowLimits limits;
  return FlowFile(file, variables, limits).read("");
}

}  // namespace tapsight
